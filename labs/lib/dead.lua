-- Dead letters: jobs that a worker gave up and copied to a stream of their own. Every function
-- takes the lab's policy: { stream = "jobs:dead", what = "sent", attempts = 3 }. The checks also
-- take options, as those in check.lua do.
local check = require "check"
local insist = require "insist"
local ledger = require "ledger"

local dead = {}

local function carries(entry, job)
  for name, value in pairs(job.fields) do
    if entry.fields[name] ~= value then return false end
  end
  return true
end

local function letters(policy)
  return redis.entries(sim.peek("XRANGE", policy.stream, "-", "+"))
end

-- The first entry of the dead-letter stream that has all of the job's fields, if there is one.
function dead.letter(policy, job)
  for _, entry in ipairs(letters(policy)) do
    if carries(entry, job) then return entry end
  end
end

local function is_settled(policy, job)
  return job.effects[policy.what] or dead.letter(policy, job)
end

-- For a goal: whether every job is done or has a dead letter.
function dead.all_settled(policy)
  for _, job in ipairs(ledger.jobs) do
    if not is_settled(policy, job) then return false end
  end
  return true
end

-- For an outcome: as ledger.fate, or "in jobs:dead".
function dead.fate(policy, job, excuses)
  if job.effects[policy.what] or not dead.letter(policy, job) then
    return ledger.fate(job, policy.what, excuses)
  end
  return "in " .. policy.stream
end

-- The job's failed service calls before a step.
local function failures(job, before)
  local found = {}
  for _, event in ipairs(sim.events("fault")) do
    if event.fault == "fail" and event.job == job.key and event.step < before then
      found[#found + 1] = event
    end
  end
  return found
end

local function has_partial_letter(policy, job)
  for _, entry in ipairs(letters(policy)) do
    for _, value in pairs(entry.fields) do
      if value == job.key or value == job.id then return true end
    end
  end
  return false
end

-- Every job is done, or was tried and has a dead letter: giving up on them all is no progress.
function dead.nothing_lost(policy, options)
  insist.on(policy, "stream", "string")
  insist.on(policy, "what", "string")
  local title = ("every job is %s or in %s"):format(policy.what, policy.stream)
  return check.new({ name = "nothing-lost", title = title, progress = true }, options, function()
    for _, job in ipairs(ledger.jobs) do
      if not is_settled(policy, job) then
        local why = has_partial_letter(policy, job) and "The copy there lacks some of its fields."
          or check.whereabouts(job)
        return ("%s was not %s, and is not in %s. %s"):format(
          job.key, policy.what, policy.stream, why), check.blame(job)
      elseif not job.effects[policy.what] and not failures(job, math.huge)[1] then
        return ("%s was copied to %s without a single attempt."):format(job.key, policy.stream),
          check.blame(job)
      end
    end
  end)
end

-- A crash can waste a delivery, or come between the last failure and the dead letter. So in both
-- checks below, each crash excuses being one attempt out; or each fault of a kind in the set
-- policy.excuses, if there is one.
local function leeway(policy, before)
  local excuses, count = policy.excuses or { crash = true }, 0
  for _, event in ipairs(sim.events("fault")) do
    if excuses[event.fault] and event.step < before then count = count + 1 end
  end
  return count
end

-- No job fails more than policy.attempts times.
function dead.attempts_capped(policy, options)
  insist.on(policy, "attempts", "number")
  local title = ("a job gets at most %d attempts"):format(policy.attempts)
  return check.new({ name = "attempts-capped", title = title }, options, function()
    for _, job in ipairs(ledger.jobs) do
      for count, event in ipairs(failures(job, math.huge)) do
        if count > policy.attempts and count > policy.attempts + leeway(policy, event.step) then
          return ("%s was tried %d times, and the limit is %d."):format(
            job.key, count, policy.attempts), check.blame(job, event)
        end
      end
    end
  end)
end

-- No job gets a dead letter before it has failed policy.attempts times.
function dead.not_too_soon(policy, options)
  insist.on(policy, "stream", "string")
  insist.on(policy, "attempts", "number")
  local title = ("a job is given up only after %d attempts"):format(policy.attempts)
  return check.new({ name = "not-too-soon", title = title }, options, function()
    local added = {}
    for _, event in ipairs(sim.events("added")) do
      if event.stream == policy.stream then added[event.id] = event end
    end
    for _, entry in ipairs(letters(policy)) do
      local job, event = ledger.by_key(entry.fields.job), added[entry.id]
      local count = job and event and #failures(job, event.step)
      if count and count + leeway(policy, event.step) < policy.attempts then
        return ("%s copied %s to %s when it had failed %d of its %d attempts."):format(
          event.actor, job.key, policy.stream, count, policy.attempts), check.blame(job, event)
      end
    end
  end)
end

return dead
