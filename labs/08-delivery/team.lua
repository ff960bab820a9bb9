-- The workers of 08-delivery, their roles, and the rules on how they divide the jobs.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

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

-- Starts the first workers, and a scaler that adds mail workers while a group's lag is too high.
function team.start(most_lag)
  hire("alice", "mail")
  hire("carol", "audit")
  hire("dave", "audit")
  sim.task("scaler", function()
    for _, name in ipairs { "bob", "erin", "frank" } do
      repeat sim.sleep(1000) until largest_lag() > most_lag
      sim.note(say("The lag is {lag}, so {worker} joins the mail workers.",
        { lag = largest_lag(), worker = name }))
      hire(name, "mail")
    end
  end)
end

-- The service, for workers of this role only.
function team.service(role, service)
  return function(fields)
    local name = sim.name()
    if role_of[name] ~= role then
      sim.reject(say("it is for the {role} role, and {worker}'s is {own}",
        { role = role, worker = name, own = role_of[name] }))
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
        if role_of[event.actor] == role then
          return say("{worker} got it, and did not do it.", { worker = event.actor })
        end
        other = event
      end
    end
    local gone = check.last(job, nil, "deleted", "trimmed")
    if gone then
      return say("{worker} deleted it before any {role} worker got it.",
        { worker = gone.actor, role = role })
    end
    if other then
      return say("Only the group {group} handed it out, to {worker}, who is no {role} worker.",
        { group = other.group, worker = other.actor, role = role })
    end
    return say("No group handed it to any {role} worker.", { role = role })
  end
end

-- No worker is the first to send more than half of the `rush` mails that were waiting.
function team.judge_shares(rush)
  local counts = {}
  for n = 1, rush do
    local sent = ledger.effects(ledger.jobs[n], "sent")[1]
    if sent then counts[sent.actor] = (counts[sent.actor] or 0) + 1 end
  end
  for _, name in ipairs(cast.names) do
    if (counts[name] or 0) > rush // 2 then
      local took
      for _, event in ipairs(sim.events("delivered")) do
        took = took or event.actor == name and event
      end
      return say("{worker} sent {count} of the {rush} mails alone.",
        { worker = name, count = counts[name], rush = rush }),
        { actor = name, step = took and took.step }
    end
  end
end

-- What is wrong with a delivery, given an earlier one.
local function clash(event, earlier)
  local same_role = role_of[event.actor] == role_of[earlier.actor]
  local told
  if event.group ~= earlier.group then
    told = same_role and "{worker} read through the group {group}, and {other}, in the same role, "
      .. "through {other_group}."
  elseif not same_role then
    told = "{worker} read through the group {group}, as did {other} in the other role."
  elseif event.consumer == earlier.consumer and event.actor ~= earlier.actor then
    told = "{worker} read under the consumer name {consumer}, as did {other}."
  end
  return told and say(told, {
    worker = event.actor, group = event.group, consumer = event.consumer,
    other = earlier.actor, other_group = earlier.group,
  })
end

local own_work = check.all_of {
  check.works_on_its_own { what = "sent" },
  check.works_on_its_own { what = "audited" },
}

-- Jobs come through groups: one for each role, in which each worker has a name of its own.
function team.judge_groups()
  local firsts, seen = {}, {}
  for _, event in ipairs(sim.events("delivered")) do
    if event.deliveries == 0 then
      return say("{worker} read with NOACK.", { worker = event.actor }), event
    end
    local reader = event.stream == "jobs" and event.actor .. event.group .. event.consumer
    if reader and not seen[reader] then
      for _, earlier in ipairs(firsts) do
        local message = clash(event, earlier)
        if message then return message, { step = event.step, because = { earlier } } end
      end
      firsts[#firsts + 1], seen[reader] = event, true
    end
  end
  return own_work.judge()
end

return team
