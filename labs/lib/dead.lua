-- Dead letters: jobs that a worker gave up and copied to a stream of their own. Every function
-- takes the lab's policy: { stream = "jobs:dead", what = "sent", attempts = 3 }. The checks also
-- take options, as those in check.lua do.
local check = require "check"
local insist = require "insist"
local ledger = require "ledger"
local prose = require "prose"
local say = require "say"

local dead = {}

local function letters(policy)
  return redis.entries(sim.peek("XRANGE", policy.stream, "-", "+"))
end

-- For each job that has one, the first entry of the dead-letter stream with all of its fields.
local function letters_by_job(policy)
  local found = {}
  for _, entry in ipairs(letters(policy)) do
    local job = ledger.identify(entry.fields)
    if job and not found[job] then found[job] = entry end
  end
  return found
end

-- The job's dead letter, if it has one.
function dead.letter(policy, job)
  return letters_by_job(policy)[job]
end

-- For a goal: whether every job is done or has a dead letter.
function dead.all_settled(policy)
  local letter_of
  for _, job in ipairs(ledger.jobs) do
    if not job.effects[policy.what] then
      letter_of = letter_of or letters_by_job(policy)
      if not letter_of[job] then return false end
    end
  end
  return true
end

-- For an outcome: as ledger.fate, or "in jobs:dead".
function dead.fate(policy, job, excuses)
  if job.effects[policy.what] or not dead.letter(policy, job) then
    return ledger.fate(job, policy.what, excuses)
  end
  return say("in {stream}", policy)
end

-- The failed service calls, in a list for each job's key.
local function failures_by_key()
  local found = {}
  for _, event in ipairs(sim.events("fault")) do
    if event.fault == "fail" and event.job then
      found[event.job] = found[event.job] or {}
      table.insert(found[event.job], event)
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
  local title = say("every job is {what} or in {stream}", policy)
  return check.new({ name = "nothing-lost", title = title, progress = true }, options, function()
    local letter_of, failures = letters_by_job(policy), failures_by_key()
    for _, job in ipairs(ledger.jobs) do
      if not job.effects[policy.what] then
        local places = { job = job.key, what = policy.what, stream = policy.stream }
        if not letter_of[job] then
          local why = has_partial_letter(policy, job) and "The copy there lacks some of its fields."
            or check.whereabouts(job)
          return prose.join(say("{job} was not {what}, and is not in {stream}.", places), why),
            check.blame(job)
        elseif not failures[job.key] then
          return say("{job} was copied to {stream} without a single attempt.", places),
            check.blame(job)
        end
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
  local title = say("a job gets at most {attempts} attempts", policy)
  return check.new({ name = "attempts-capped", title = title }, options, function()
    local failures = failures_by_key()
    for _, job in ipairs(ledger.jobs) do
      for count, event in ipairs(failures[job.key] or {}) do
        if count > policy.attempts and count > policy.attempts + leeway(policy, event.step) then
          return say("{job} was tried {count} times, and the limit is {limit}.",
            { job = job.key, count = count, limit = policy.attempts }), check.blame(job, event)
        end
      end
    end
  end)
end

local function count_before(events, step)
  local count = 0
  while events[count + 1] and events[count + 1].step < step do count = count + 1 end
  return count
end

-- No job gets a dead letter before it has failed policy.attempts times.
function dead.not_too_soon(policy, options)
  insist.on(policy, "stream", "string")
  insist.on(policy, "attempts", "number")
  local title = say("a job is given up only after {attempts} attempts", policy)
  return check.new({ name = "not-too-soon", title = title }, options, function()
    local added, failures = {}, failures_by_key()
    for _, event in ipairs(sim.events("added")) do
      if event.stream == policy.stream then added[event.id] = event end
    end
    for _, entry in ipairs(letters(policy)) do
      local job, event = ledger.by_key(entry.fields.job), added[entry.id]
      local count = job and event and count_before(failures[job.key] or {}, event.step)
      local missing = count and policy.attempts - count or 0
      if missing > 0 and missing > leeway(policy, event.step) then
        return say(
          "{actor} copied {job} to {stream} when it had failed {count} of its {limit} attempts.",
          { actor = event.actor, job = job.key, stream = policy.stream, count = count,
            limit = policy.attempts }), check.blame(job, event)
      end
    end
  end)
end

return dead
