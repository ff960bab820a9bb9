-- The workers of 08-delivery, their roles, and the rules on how they divide the jobs.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local team = {}

local role_of = {}

local function hire(name, role)
  role_of[name] = role
  cast.start(name, role)
end

local function largest_lag()
  local lag = 0
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", "jobs"))) do
    -- Redis does not know the lag once an entry ahead of the group has been deleted.
    local unread = group.lag or #sim.peek("XRANGE", "jobs", "(" .. group["last-delivered-id"], "+")
    lag = math.max(lag, unread)
  end
  return lag
end

-- Starts the first workers, and a scaler that adds mail workers while a group is behind.
function team.start()
  hire("alice", "mail")
  hire("carol", "audit")
  hire("dave", "audit")
  sim.task("scaler", function()
    for _, name in ipairs { "bob", "erin", "frank" } do
      repeat sim.sleep(1000) until largest_lag() > 2
      sim.note(("The lag is %d, so %s joins the mail workers."):format(largest_lag(), name))
      hire(name, "mail")
    end
  end)
end

-- The service, for workers of this role only.
function team.service(role, service)
  return function(fields)
    local name = sim.name()
    if role_of[name] ~= role then
      sim.reject(("it is for the %s role, and %s's is %s"):format(role, name, role_of[name]))
    end
    return service(fields)
  end
end

-- A function that says why the workers of this role did not do a job.
function team.why_missed(role)
  return function(job)
    local other
    for _, event in ipairs(sim.events("delivered")) do
      if event.id == job.id then
        if role_of[event.actor] == role then return event.actor .. " got it, and did not do it." end
        other = event
      end
    end
    local gone = check.last(job.id, nil, "deleted", "trimmed")
    if gone then return ("%s deleted it before any %s worker got it."):format(gone.actor, role) end
    if other then
      return ("Only the group %s handed it out, to %s, who is no %s worker."):format(
        other.group, other.actor, role)
    end
    return ("No group handed it to any %s worker."):format(role)
  end
end

-- No worker is the first to send more than `most` mails.
function team.judge_shares(most)
  local counts = {}
  for _, job in ipairs(ledger.jobs) do
    local sent = ledger.effects(job, "sent")[1]
    if sent then counts[sent.actor] = (counts[sent.actor] or 0) + 1 end
  end
  for _, name in ipairs(cast.names) do
    if (counts[name] or 0) > most then
      local took
      for _, event in ipairs(sim.events("delivered")) do
        took = took or event.actor == name and event
      end
      return ("%s sent %d of the %d mails alone."):format(name, counts[name], #ledger.jobs),
        { actor = name, step = took and took.step }
    end
  end
end

-- What is wrong with a delivery, given an earlier one.
local function clash(event, earlier)
  local same_role = role_of[event.actor] == role_of[earlier.actor]
  if event.group ~= earlier.group then
    return same_role and ("through the group %s, and %s, in the same role, through %s"):format(
      event.group, earlier.actor, earlier.group)
  elseif not same_role then
    return ("through the group %s, as did %s in the other role"):format(event.group, earlier.actor)
  elseif event.consumer == earlier.consumer and event.actor ~= earlier.actor then
    return ("under the consumer name %s, as did %s"):format(event.consumer, earlier.actor)
  end
end

local own_work = check.all_of {
  check.works_on_its_own { what = "sent" },
  check.works_on_its_own { what = "audited" },
}

-- Jobs come through groups: one for each role, in which each worker has a name of its own.
function team.judge_groups()
  local firsts, seen = {}, {}
  for _, event in ipairs(sim.events("delivered")) do
    if event.deliveries == 0 then return event.actor .. " read with NOACK.", event end
    local reader = event.stream == "jobs" and event.actor .. event.group .. event.consumer
    if reader and not seen[reader] then
      for _, earlier in ipairs(firsts) do
        local how = clash(event, earlier)
        if how then
          return ("%s read %s."):format(event.actor, how),
            { step = event.step, because = { earlier } }
        end
      end
      firsts[#firsts + 1], seen[reader] = event, true
    end
  end
  return own_work.judge()
end

return team
