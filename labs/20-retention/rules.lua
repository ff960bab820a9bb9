-- When an entry may go, and when it must.
local check = require "check"
local history = require "history"
local ledger = require "ledger"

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

function rules.spares_groups()
  local lives = list_lives()
  for n, job in ipairs(ledger.jobs) do
    local removed = lives[n].removed
    for _, group in ipairs(all_groups()) do
      local acked = lives[n].acked[group]
      if removed and not (acked and acked.step <= removed.step) then
        return ("%s removed %s before the group %s had acknowledged it."):format(
          removed.actor, job.key, group), check.blame(job, removed)
      end
      if group ~= "mail" and not job.effects["read by " .. group] then
        return ("The group %s never got %s."):format(group, job.key), check.blame(job)
      end
    end
  end
end

function rules.keeps_an_hour()
  for n, life in ipairs(list_lives()) do
    local job, removed = ledger.jobs[n], life.removed
    if removed and removed.time - job.born < rules.hour_ms then
      local age_s = (removed.time - job.born) // 1000
      return ("%s removed %s when it was only %d min %d s old."):format(
        removed.actor, job.key, age_s // 60, age_s % 60), check.blame(job, removed)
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
        if event.time <= spent_ms + rules.tidy_ms then spent_ms = math.max(spent_ms, event.time) end
      end
      local kept_ms = (removed and removed.time or sim.elapsed()) - spent_ms
      if kept_ms > rules.tidy_ms then
        return ("%s was an hour old and no group needed it, but was still there %d s later.")
          :format(job.key, kept_ms // 1000), check.blame(job, removed)
      end
    end
  end
end

return rules
