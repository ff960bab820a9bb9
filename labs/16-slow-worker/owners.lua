-- Who held each report when: the judges of this lab's own three rules.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local owners = { min_idle = 5000 }

local function handings()
  return sim.events("delivered", "redelivered", "claimed")
end

-- The last step before `before` at which the job's entry was handed to the actor, or 0.
local function last_handed(events, job, actor, before)
  local found = 0
  for _, event in ipairs(events) do
    if event.step < before and event.actor == actor and event.id == job.id then
      found = event.step
    end
  end
  return found
end

-- A claim inside EXEC has no words of its own, so there the entry's real idle time must do.
local function min_idle(claim)
  return check.min_idle(claim) or claim.idle
end

-- A grab takes an entry from another worker without asking that it has been idle for 5 s.
local function is_grab(claim)
  return claim.previous and claim.previous ~= claim.consumer and min_idle(claim) < owners.min_idle
end

local function was_grabbed(job)
  for _, claim in ipairs(sim.events("claimed")) do
    if claim.id == job.id and is_grab(claim) then return true end
  end
  return false
end

local looks = { XPENDING = true, XINFO = true, XREADGROUP = true }

-- Redis has no "claim if still mine". A worker that asked since its last page, and lost the entry
-- only after that, has done all it can.
local function was_unlucky(grab)
  local looked, lost
  for _, event in ipairs(sim.events("command", "reply", "service", "claimed")) do
    if event.step >= grab.step then break end
    if event.kind == "claimed" then
      if event.id == grab.id and event.previous == grab.consumer then lost = event.step end
      if event.actor == grab.actor then looked = event.step end
    elseif event.actor == grab.actor then
      if event.command == "write_page" then looked = nil end
      if looks[event.command] then looked = event.step end
    end
  end
  return looked and lost and looked < lost
end

function owners.judge_stealing()
  for _, claim in ipairs(sim.events("claimed")) do
    local job = is_grab(claim) and ledger.by_id(claim.id)
    if job and not was_unlucky(claim) then
      local sentence = check.min_idle(claim)
          and "{actor} took {job} from {owner}, with a min-idle-time of {ms} ms."
        or "{actor} took {job} from {owner}, after an idle time of {ms} ms."
      return say(sentence,
        { actor = claim.actor, job = job.key, owner = claim.previous, ms = min_idle(claim) }),
        check.blame(job, claim)
    end
  end
end

-- Whether a command's reply tells its sender who has the entry: an XPENDING for that entry or for
-- the sender's own, or a read of the sender's history.
local function asks_about(command, id)
  local words = command.words
  if command.command == "XREADGROUP" then return words[#words] ~= ">" end
  for _, word in ipairs(words) do
    if word == id or word == command.actor then return true end
  end
  return false
end

-- The last event before an XACK that told its sender that the report had become another's.
local function warning_before(ack, job)
  local lost, warning = check.last(job, ack.step, "claimed"), nil
  while lost and lost.previous ~= ack.actor do lost = check.last(job, lost.step - 1, "claimed") end
  if not lost then return end
  local function consider(event)
    if event.actor == ack.actor and event.step > lost.step and event.time < ack.time
      and (not warning or event.step > warning.step) then
      warning = event
    end
  end
  for _, refusal in ipairs(job.refusals) do consider(refusal) end
  for _, command in ipairs(sim.commands("XPENDING", "XREADGROUP")) do
    if asks_about(command, ack.id) then consider(command) end
  end
  return warning, lost
end

-- A pause can hold up an XACK that one thread had sent before another thread was warned.
local function was_held_up(ack, warning)
  for _, fault in ipairs(sim.setbacks()) do
    if fault.actor == ack.actor and fault.time >= warning.time and fault.time <= ack.time then
      return true
    end
  end
  return false
end

-- Redis has no "acknowledge if still mine" either, so only a worker that was told is to blame.
function owners.judge_leaving()
  for _, job in ipairs(ledger.jobs) do
    local ack = check.last(job, nil, "acked")
    local claim = ack and check.last(job, ack.step, "claimed")
    if claim and claim.consumer ~= ack.actor then
      local warning, lost = warning_before(ack, job)
      if warning and not was_held_up(ack, warning) then
        return say("{actor} had been told that {job} was lost to {owner}, yet acknowledged it.",
          { actor = ack.actor, job = job.key, owner = lost.consumer }),
          check.blame(job, ack, lost, warning)
      end
    end
  end
end

-- After a grab, two workers have good reason to think that the report is theirs, so the next two
-- judges leave that report alone.

-- Until the first fault, a report that has been begun is written once, by one worker.
function owners.judge_heartbeat()
  local fault = sim.events("fault")[1]
  for _, job in ipairs(ledger.jobs) do
    local first, has = job.writes[1], {}
    for _, write in ipairs(job.writes) do
      if fault and write.event.step > fault.step then break end
      if write.actor ~= first.actor and not was_grabbed(job) then
        local claim = check.last(job.id, write.event.step, "claimed")
        if not claim or claim.step > first.event.step then
          return say(
            "{actor} took up {job}, which {owner} had begun and was still alive to finish.",
            { actor = write.actor, job = job.key, owner = first.actor }),
            check.blame(job, write.event, first.event)
        end
        first, has = write, {} -- it was claimed while it waited its turn in a batch
      elseif has[write.page] == write.actor then
        return say("{actor} wrote page {page} of {job} twice.",
          { actor = write.actor, page = write.page, job = job.key }), check.blame(job, write.event)
      end
      has[write.page] = write.actor
    end
  end
end

-- The job's first page from a former owner that follows one from a later owner, and that one.
function owners.stale_write(job)
  for i = 2, #job.writes do
    local earlier, write = job.writes[i - 1], job.writes[i]
    if write.actor ~= earlier.actor then
      local events = handings()
      local is_stale = last_handed(events, job, write.actor, write.event.step)
        < last_handed(events, job, earlier.actor, earlier.event.step)
      if is_stale and not was_grabbed(job) then return write, earlier end
    end
  end
end

function owners.judge_fencing()
  for _, job in ipairs(ledger.jobs) do
    local write, earlier = owners.stale_write(job)
    if write then
      return say("{actor} had lost {job}, yet stored page {page} with token {token}, after {owner} "
        .. "had written with {owners_token}.",
        { actor = write.actor, job = job.key, page = write.page, token = write.token,
          owner = earlier.actor, owners_token = earlier.token }),
        check.blame(job, write.event, earlier.event)
    end
  end
end

return owners
