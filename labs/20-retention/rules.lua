-- When an entry may go, and when it must.
local check = require "check"
local history = require "history"
local ledger = require "ledger"
local say = require "say"

local rules = { hour_ms = 3600000, tidy_ms = 30000 }

-- For each job: { acked = its XACK in each group, removed = the event that removed it }.
local function list_lives()
  local lives = {}
  for n in ipairs(ledger.jobs) do lives[n] = { acked = {} } end
  for _, event in ipairs(sim.events("acked", "trimmed", "deleted")) do
    local job = event.stream == "jobs" and ledger.by_id(event.id)
    if job and event.kind == "acked" then
      lives[job.n].acked[event.group] = event
    elseif job then
      lives[job.n].removed = event
    end
  end
  return lives
end

local function all_groups()
  return { "mail", table.unpack(history.groups) }
end

function rules.leaves_others_alone()
  for _, event in ipairs(sim.events("delivered", "redelivered", "claimed", "acked", "released")) do
    if event.actor == "alice" and event.stream == "jobs" and event.group ~= "mail" then
      for _, group in ipairs(history.groups) do
        if event.group == group then
          return say("alice used {command} on the group {group}, which is not hers.", event), event
        end
      end
    end
  end
end

function rules.spares_groups()
  local lives, groups = list_lives(), all_groups()
  for n, job in ipairs(ledger.jobs) do
    local removed = lives[n].removed
    for _, group in ipairs(groups) do
      local acked = lives[n].acked[group]
      if removed and not (acked and acked.step <= removed.step) then
        return say("{actor} removed {job} before the group {group} had acknowledged it.",
          { actor = removed.actor, job = job.key, group = group }), check.blame(job, removed)
      end
      if group ~= "mail" and not job.effects[history.read_by(group)] then
        return say("The group {group} never got {job}.", { group = group, job = job.key }),
          check.blame(job)
      end
    end
  end
end

function rules.keeps_an_hour()
  for n, life in ipairs(list_lives()) do
    local job, removed = ledger.jobs[n], life.removed
    if removed and removed.time - job.born < rules.hour_ms then
      local early = (job.born + rules.hour_ms - removed.time) / 1000
      return say("{actor} removed {job} {early} s before it was an hour old.",
        { actor = removed.actor, job = job.key, early = early }), check.blame(job, removed)
    end
  end
end

-- An entry is spent once the next is acknowledged too, which leaves room for an answer that takes a
-- group's position as its MINID.
function rules.trims_in_time()
  local lives, faults, acked_ms = list_lives(), sim.events("fault"), 0
  for n, life in ipairs(lives) do
    for _, group in ipairs(all_groups()) do
      if not life.acked[group] then return end
      acked_ms = math.max(acked_ms, life.acked[group].time)
    end
    local job = ledger.jobs[n - 1]
    if job then
      local spent_ms, removed = math.max(acked_ms, job.born + rules.hour_ms), lives[n - 1].removed
      for _, event in ipairs(faults) do
        if event.fault == "crash" and event.time <= spent_ms + rules.tidy_ms then
          spent_ms = math.max(spent_ms, event.time)
        end
      end
      local kept_ms = (removed and removed.time or sim.elapsed()) - spent_ms
      if kept_ms > rules.tidy_ms then
        return say("{job} was an hour old and no group needed it, but was still there {s} s later.",
          { job = job.key, s = kept_ms / 1000 }), check.blame(job, removed)
      end
    end
  end
end

return rules
