-- The two workers that are not the student's: nina, who is alive, and dave, who is not.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local others = {}

local held = {} -- the IDs of nina's entries, as a list and as a set

-- nina is alive, and busy with a newsletter: her entries stay pending, and are never idle for 5 s.
local function nina(count)
  for i = 1, count do
    held[i] = redis.call("XADD", "jobs", "*", "newsletter", i)
    held[held[i]] = true
  end
  redis.call("XREADGROUP", "GROUP", "mail", "nina", "STREAMS", "jobs", ">")
  local renewal = table.move(held, 1, count, 5, { "jobs", "mail", "nina", 0 })
  renewal[#renewal + 1] = "JUSTID"
  while true do
    sim.sleep(4000)
    redis.pcall("XCLAIM", table.unpack(renewal))
  end
end

local function start_nina(run)
  sim.task("nina", nina, run.newsletter)
  sim.sleep(10)
end

-- dave reads the first jobs, and dies before he has sent any.
local function lose_dave(run)
  for _ = 1, math.min(run.orphans, run.jobs) do ledger.add("jobs") end
  sim.task("dave", function()
    redis.call("XREADGROUP", "GROUP", "mail", "dave", "STREAMS", "jobs", ">")
    sim.sleep(1000)
  end)
  sim.sleep(10)
  sim.crash("dave")
end

function others.start(run)
  sim.sleep(run.start)
  if not run.dave_first then start_nina(run) end
  lose_dave(run)
  if run.dave_first then start_nina(run) end
end

function others.only_nina_is_pending()
  return cast.pending("jobs", "mail") <= #held
end

-- The newsletter is done, so whatever is pending after this was left by the student's workers.
function others.finish()
  redis.pcall("XACK", "jobs", "mail", table.unpack(held))
end

function others.why_lost(job)
  local is_behind = held[1] and redis.compare(held[1], job.id) < 0
  local ahead = is_behind and (" nina's %d entries come before it."):format(#held) or ""
  return check.whereabouts(job) .. ahead
end

function others.judge_live_work()
  for _, event in ipairs(sim.events("acked", "released", "dropped", "deleted", "trimmed")) do
    if held[event.id] and event.actor ~= "lab" then
      return ("%s took %s away from nina, who was working on it."):format(event.actor, event.id),
        event
    end
  end
end

return others
