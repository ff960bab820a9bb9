-- What became of the jobs of a worker that someone has brought.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local sample = require "sample"
local say = require "say"

local judges = {}

-- Whether a worker, handed the job again after a fault, copied it to another stream: a dead letter.
function judges.is_parked(job)
  local again = check.last(job, nil, "redelivered", "claimed")
  for _, added in ipairs(again and not sim.run().story and sim.commands("XADD") or {}) do
    if added.step > again.step and added.words[2] ~= job.stream
      and sample.named_in(table.concat(added.words, " "), ledger.jobs)[1] == job then
      return true
    end
  end
  return false
end

function judges.is_dealt_with(job)
  return job.effects.done ~= nil or judges.is_parked(job)
end

local function group_and_consumer(read)
  for i, word in ipairs(read.words) do
    if word:upper() == "GROUP" then return read.words[i + 1], read.words[i + 2] end
  end
end

-- With no fault at all the effect must be called, or else the description is wrong.
function judges.is_called(worker, run)
  if run.refusal then return run.refusal end
  if not run.story or sim.events("effect")[1] then return end
  local first, read = ledger.jobs[1], sim.commands("XREADGROUP")[1]
  local places = { effect = worker.effect, stream = worker.stream, group = worker.group, n = "{n}",
    entry = table.concat(sample.entry(worker.entry, 1), " ") }
  if check.last(first, nil, "delivered") then
    return say("{effect} was never called, though the worker read the entry: {entry}\nIs that the "
      .. "function that it uses, and an entry that it would act on? To keep the sample's values as "
      .. "they are, write {n} in the one that tells jobs apart.",
      places), check.blame(first)
  elseif read then
    places.command = table.concat(read.words, " ")
    return say("{effect} was never called: the worker read nothing from the stream {stream} in the "
      .. "group {group}. It sent: {command}", places), read
  end
  return say("{effect} was never called: the worker sent no XREADGROUP. Does the file start its "
    .. "loop when it is run? Its arguments go after --, and its variables in --env.", places)
end

local function is_pending(worker, job)
  local found = sim.peek("XPENDING", worker.stream, worker.group, job.id, job.id, 1)
  return found and redis.pending(found)[1]
end

function judges.lost(worker)
  for _, job in ipairs(ledger.jobs) do
    if not judges.is_dealt_with(job) and not is_pending(worker, job)
      and check.last(job, nil, "delivered", "deleted", "trimmed") then
      local lost = say("{job} is lost: {effect} never finished for it, and Redis will not hand it "
        .. "out again.", { job = job.key, effect = worker.effect })
      return prose.join(lost, check.whereabouts(job, worker.group)), check.blame(job)
    end
  end
end

function judges.stuck(worker, run)
  for _, job in ipairs(ledger.jobs) do
    local pending = is_pending(worker, job)
    local places = { job = job.key, seconds = cast.deadline / 1000 }
    if pending then
      places.consumer = pending.consumer
      local message = say(job.effects.done
          and "{job} is stuck: it is done, but after {seconds} s still pending for {consumer}."
        or "{job} is stuck: after {seconds} s it is not done, and still pending for {consumer}.",
        places)
      if run.is_replaced then
        message = prose.join(message, "The crashed worker was replaced by one with another name. "
          .. "If yours always come back under the same name, add --stable-names.")
      end
      return message, check.blame(job)
    elseif not job.effects.done and not check.last(job, nil, "delivered", "deleted", "trimmed") then
      return say("{job} is stuck: after {seconds} s no worker has read it.", places),
        check.blame(job)
    end
  end
end

-- Whether a fault came between the job's delivery and its XACK, in a way that leaves a worker no
-- means to know if the effect has happened, or that another has taken the job over.
local function is_unavoidable(job, earlier, later)
  local delivered, acked = nil, later
  for _, event in ipairs(sim.events("delivered", "acked")) do
    if event.id == job.id and event.stream == job.stream then
      if event.kind == "delivered" then delivered = delivered or event end
      if event.kind == "acked" and event.step < acked.step then acked = event end
    end
  end
  if not delivered then return false end
  local function is_involved(actor) return actor == earlier.actor or actor == later.actor end
  for _, setback in ipairs(sim.setbacks()) do
    if setback.fault == "pause" and is_involved(setback.actor) and setback.ends > delivered.time
      and setback.time <= acked.time then
      return true
    end
  end
  for _, fault in ipairs(sim.events("fault")) do
    if fault.step < acked.step then
      if fault.fault == "crash" then
        if fault.actor == earlier.actor and fault.step > earlier.step then return true end
      elseif fault.fault ~= "pause" and is_involved(fault.actor)
        and fault.step > delivered.step then
        return true
      end
    end
  end
  return false
end

local function shared_name(a, b)
  local names = {}
  for _, read in ipairs(sim.commands("XREADGROUP")) do
    names[read.actor] = select(2, group_and_consumer(read))
  end
  return a ~= b and names[a] == names[b] and names[a]
end

local function why_needless(job, earlier, later)
  local places = { first = earlier.actor, again = later.actor }
  local claim = check.last(job, later.step, "claimed")
  places.name = shared_name(earlier.actor, later.actor)
  if places.name then
    return say("{first} and {again} both call themselves {name}. Give each a name of its own, or "
      .. "add --workers 1 if only one ever runs.", places)
  elseif claim and claim.previous ~= claim.consumer and claim.idle >= 0 then
    return say("{actor} claimed it after {idle} ms, from a worker that was not held up.", claim)
  end
  return say(earlier.actor == later.actor and "{first} did it both times."
    or "First {first} did it, then {again}.", places)
end

-- The first repeat that no worker could have avoided; or, given false, that one could.
function judges.repeated(unavoidable)
  for _, job in ipairs(ledger.jobs) do
    local events = ledger.effects(job, "done")
    for i = 2, #events do
      local earlier, later = events[i - 1], events[i]
      if is_unavoidable(job, earlier, later) == unavoidable then
        local why = unavoidable
            and say("A fault came between its delivery and its XACK. No worker can avoid such a "
              .. "repeat without the risk of losing the job.")
          or why_needless(job, earlier, later)
        return prose.join(say("{job} was done twice.", { job = job.key }), why),
          check.blame(job, later, earlier)
      end
    end
  end
end

return judges
