-- The two workers that are not the student's: nina, who is alive, and dave, who is not.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local say = require "say"

local others = {}

local held = {} -- the IDs of nina's entries, as a list and as a set

local function take_newsletter(count)
  for _ = 1, count do
    local id = redis.call("XADD", "jobs", "*", "newsletter", #held + 1)
    held[#held + 1], held[id] = id, true
  end
  redis.call("XREADGROUP", "GROUP", "mail", "nina", "STREAMS", "jobs", ">")
end

-- nina is alive, and busy with a newsletter: her entries stay pending, and are never idle for 5 s.
local function nina(count)
  take_newsletter(count)
  while true do
    sim.sleep(4000)
    local renewal = table.move(held, 1, #held, 5, { "jobs", "mail", "nina", 0 })
    renewal[#renewal + 1] = "JUSTID"
    redis.pcall("XCLAIM", table.unpack(renewal))
  end
end

local function start_nina(count)
  sim.task("nina", nina, count)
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
  local behind = math.min(run.behind or 0, run.newsletter)
  if not run.dave_first then start_nina(run.newsletter - behind) end
  lose_dave(run)
  if run.dave_first then start_nina(run.newsletter) end
  if behind > 0 then take_newsletter(behind) end
end

function others.only_nina_is_pending()
  return cast.pending("jobs", "mail") <= #held
end

-- The newsletter is done, so whatever is pending after this was left by the student's workers.
function others.finish()
  redis.pcall("XACK", "jobs", "mail", table.unpack(held))
end

function others.why_lost(job)
  local reason, ahead = check.whereabouts(job), 0
  while held[ahead + 1] and redis.compare(held[ahead + 1], job.id) < 0 do ahead = ahead + 1 end
  if ahead < 2 then return reason end
  return prose.join(reason, say("nina's {count} entries come before it.", { count = ahead }))
end

function others.judge_live_work()
  for _, event in ipairs(sim.events("acked", "released", "dropped", "deleted", "trimmed")) do
    if held[event.id] and event.actor ~= "lab" then
      return say("{actor} took {id} away from nina, who was working on it.", event), event
    end
  end
end

return others
