-- The lab's own record of its jobs and of what became of them. Loss and repetition are judged from
-- here, never from Redis, which the student can change.
local copies = require "copies"
local insist = require "insist"
local say = require "say"

local draw, effect, work = sim.draw, sim.effect, sim.work -- every job of every schedule needs these

local USUAL_JOBS = 16
local jobs = sim.table(USUAL_JOBS, 0)
local by_key, by_id = sim.table(0, USUAL_JOBS), sim.table(0, USUAL_JOBS)
local ledger = { jobs = jobs }

-- The values burst, customers, silence, steady and pace count only in a lab that has `ranges`. One
-- without may be older than they are, and mean something else by those names.
local function if_ours(value)
  return value and sim.has_ranges() and value
end

local function blank_job(n)
  local key = (n < 10 and "m0" or "m") .. n
  return { n = n, key = key, fields = { job = key, to = "" }, effects = sim.table(0, 1), id = nil }
end

-- What is made as a lab loads costs its schedules nothing.
local blanks = {}
for n = 1, USUAL_JOBS do blanks[n] = blank_job(n) end

-- A new job: { n, key, fields, effects }. Its fields depend on the seed, so an answer can know them
-- only by reading them. Its address is one of run.customers (9000). `more(job)` may add to
-- job.fields.
function ledger.new(more)
  local n = #jobs + 1
  local job = blanks[n] or blank_job(n)
  local customers = if_ours(sim.run().customers) or 9000
  job.fields.to = "user" .. draw("to", n, 1000, 999 + customers) .. "@example.com"
  local key = job.key
  if more then more(job) end
  jobs[n], by_key[key] = job, job
  return job
end

-- Notes that the entry with this ID carries the job. Without a stream, it is the first with the ID.
function ledger.bind(job, id, stream)
  job.id, job.stream, job.added, by_id[id] = id, stream, sim.elapsed(), job
  return job
end

-- Adds a new job to a stream.
function ledger.add(stream, more)
  local job = ledger.new(more)
  return ledger.bind(job, redis.call("XADD", stream, "*", redis.flatten(job.fields)), stream)
end

-- Adds the job in a second entry, as a producer does that got no reply the first time.
function ledger.add_again(stream, job)
  job.second_id = redis.call("XADD", stream, "*", redis.flatten(job.fields))
  by_id[job.second_id] = job
end

-- Job n's draw from a value such as run.gap: { least, most }, or { least, most, true } to favour
-- the two ends.
function ledger.draw(purpose, n, range)
  return draw(purpose, n, range[1], range[2], range[3])
end

local reached = 0 -- how many jobs have had an effect

-- Traffic that never lets up: for run.steady ms, a job every run.steady_gap ms (100), unless
-- run.most_waiting jobs (10) have yet to have an effect. That lull would rescue a worker that waits
-- for one, so a lab that sets no limit on its backlog ends it after run.longest_lull ms.
function ledger.keep_coming(stream, run, more)
  local ends = sim.elapsed() + (run.steady or 0)
  local gap, lull = run.steady_gap or 100, 0
  while sim.elapsed() < ends do
    sim.sleep(gap)
    lull = lull + gap
    local has_room = #jobs - reached < (run.most_waiting or 10)
    if has_room or lull + gap > (run.longest_lull or math.huge) then
      ledger.add(stream, more)
      lull = 0
    end
  end
end

-- Adds jobs until there are run.jobs, each after a pause from run.gap, which a cue can cut short.
-- With run.burst, so many come in one ms, and only the first of them has a pause. One job, often
-- the first or the last, has run.silence ms added to its pause. Then it keeps them coming, if
-- run.steady is set.
function ledger.produce(stream, run, more)
  local first, silence = #jobs + 1, if_ours(run.silence) or 0
  local after_silence = silence > 0 and first <= run.jobs
    and draw("silence", 0, first, run.jobs, true)
  local burst = if_ours(run.burst) or 1
  for n = first, run.jobs do
    local gap = ledger.draw("gap", n, run.gap or insist.on(run, "gap", "table"))
    if n == after_silence then
      sim.wait(gap + silence)
    elseif (n - first) % burst == 0 then
      sim.wait(gap)
    end
    ledger.add(stream, more)
  end
  if if_ours(run.steady) then ledger.keep_coming(stream, run, more) end
end

-- Adds `count` jobs, and leaves them pending as if a consumer of that name had read them and died.
function ledger.leave_pending(stream, group, consumer, count, more)
  for _ = 1, count do
    ledger.add(stream, more)
  end
  redis.call("XREADGROUP", "GROUP", group, consumer, "STREAMS", stream, ">")
end

-- The job of the lab's entry with this ID. Given a stream, it knows forwarded entries too.
function ledger.by_id(id, stream)
  local job = by_id[id]
  if not stream or job and (job.stream or stream) == stream then return job end
  return by_key[copies.key_of(stream, id)]
end

-- The `added` events of the job's entries in other streams than its own, oldest first.
function ledger.forwarded(job)
  local found = {}
  for _, added in ipairs(job.stream and copies.of(job.key) or found) do
    if added.stream ~= job.stream then found[#found + 1] = added end
  end
  return found
end

function ledger.by_key(key)
  return by_key[key]
end

-- The job that has these fields; or nil, and why there is none.
function ledger.identify(fields)
  local job = by_key[fields.job]
  if not job then return nil, "these are not the fields of any job" end
  for name, value in next, job.fields do
    if fields[name] ~= value then
      return nil, say("field '{name}' is not what job {job} has", { name = name, job = job.key })
    end
  end
  return job
end

-- In a service: the job whose fields the caller passed. Anything else ends the run.
function ledger.job_of(fields)
  if type(fields) ~= "table" then
    sim.reject(fields and say("it takes an entry's fields, not a {type}", { type = type(fields) })
      or "it takes an entry's fields, not nil")
  end
  local job, problem = ledger.identify(fields)
  if not job then
    local is_entry = fields.fields or type(fields[2]) == "table" -- Lua's, or redis-py's pair
    sim.reject(
      is_entry and "pass the entry's fields, not the whole entry"
        or fields[1] and "it takes fields by name, as Lua's redis.entries and redis-py give them"
        or problem
    )
  end
  return job
end

local none = {}

-- The events of the job's effect `what`, in order.
function ledger.effects(job, what)
  return job.effects[what] or none
end

-- In a service: the outside world has seen `what` ("sent") done for the job.
function ledger.record(job, what)
  local events, places = job.effects[what], { job = job.key, what = what }
  if events then
    events[#events + 1] = effect(say("{job} {what} again", places), job.key)
  else
    if not next(job.effects) then reached = reached + 1 end
    job.effects[what] = { effect(say("{job} {what}", places), job.key) }
  end
end

local function insist_on_times(what, least, most)
  if type(what) ~= "string" or not (tonumber(least) and tonumber(most)) or least - most > 0 then
    error("a service takes the name of its effect, then its least and its most ms", 0)
  end
end

-- The range for run.pace: every call of a service takes its least time, or its most, or each is
-- likely to take one of the two.
ledger.paces = { one_of = { "least", "ends", "most" } }

-- How long the service for `what` takes over this job.
function ledger.duration(job, what, least, most)
  local pace = if_ours(sim.run().pace)
  if pace == "least" then return least end
  if pace == "most" then return most end
  return draw(what, job.n, least, most, pace == "ends")
end

local function attempt(fields, what, least, most)
  local job = ledger.job_of(fields)
  work(ledger.duration(job, what, least, most), job.key)
  if sim.poisoned(job.n) then sim.fail("POISON this job can never succeed", job.key) end
  return job
end

-- A service that takes a job's fields, works for `least` to `most` ms, and records `what`. It
-- always fails for a poisoned job.
function ledger.service(what, least, most)
  insist_on_times(what, least, most)
  return function(fields)
    ledger.record(attempt(fields, what, least, most), what)
    return true
  end
end

-- The same, with an idempotency key as an optional second argument. The key is stored in one step
-- with the effect; a later call with that key does nothing, and returns false.
function ledger.keyed_service(what, least, most)
  insist_on_times(what, least, most)
  local used_for = {}
  return function(fields, key)
    if key ~= nil and type(key) ~= "string" and type(key) ~= "number" then
      sim.reject(say("the key must be a string or a number, not a {type}", { type = type(key) }))
    end
    key = key and tostring(key)
    local job = attempt(fields, what, least, most)
    local earlier = used_for[key]
    if earlier then
      if earlier ~= job then job.shadowed_by = earlier end
      effect(say("{job} ignored: its key was used for {earlier}",
        { job = job.key, earlier = earlier.key }), job.key)
      return false
    end
    if key then used_for[key] = job end
    ledger.record(job, what)
    return true
  end
end

-- Whether every job has had each of these effects.
function ledger.all(...)
  for i = 1, select("#", ...) do
    local what = select(i, ...)
    for n = #jobs, 1, -1 do
      if not jobs[n].effects[what] then return false end
    end
  end
  return true
end

local function was_acked(done, step)
  local job = by_key[done.job]
  for _, ack in ipairs(sim.events("acked")) do
    if ack.actor == done.actor and ack.step > done.step then
      local is_its_entry = ack.id == job.id
      if job.stream and ack.stream ~= job.stream then
        is_its_entry = ledger.by_id(ack.id, ack.stream) == job
      end
      if is_its_entry then return ack.step < step end
    end
  end
  return false
end

-- How many crashes there were between two steps: of this actor, or of any.
function ledger.crashes(after, before, actor)
  local count = 0
  for _, fault in ipairs(sim.events("fault")) do
    local is_between = fault.step > after and fault.step < before
    if is_between and fault.fault == "crash" and fault.actor == (actor or fault.actor) then
      count = count + 1
    end
  end
  return count
end

-- A worker that crashes between its effect and its XACK cannot help a repeat. Nor, if the lab
-- excuses other faults too, can one that they struck while it had the job.
local function is_excused(earlier, later, excuses)
  for _, fault in ipairs(sim.events("fault")) do
    local kind, actor = fault.fault, fault.actor
    if excuses[kind] and fault.step < later.step then
      if kind == "crash" then
        local struck = actor == earlier.actor and fault.step > earlier.step
        if struck and not was_acked(earlier, fault.step) then return true end
      elseif actor == earlier.actor or actor == later.actor or actor == "" then
        return true
      end
    end
  end
  return false
end

local crashes = { crash = true }

-- The first repeat of the effect that nothing excuses, and the effect before it. `excuses` is a set
-- of fault kinds: by default { crash = true }; {} excuses nothing.
function ledger.repeated(job, what, excuses)
  local events = ledger.effects(job, what)
  for i = 2, #events do
    if not is_excused(events[i - 1], events[i], excuses or crashes) then
      return events[i], events[i - 1]
    end
  end
end

-- For an outcome: "sent", "NOT sent" or "sent MORE THAN ONCE", the same for every right answer.
function ledger.fate(job, what, excuses)
  if not job.effects[what] then return say("NOT {what}", { what = what }) end
  if not ledger.repeated(job, what, excuses) then return what end
  return say("{what} MORE THAN ONCE", { what = what })
end

-- An outcome: a line for each job, ending in what `tell(job)` returns.
function ledger.outcome(tell)
  local lines = {}
  for n, job in ipairs(jobs) do
    lines[n] = say("{job} to {to}: {fate}", { job = job.key, to = job.fields.to, fate = tell(job) })
  end
  return lines
end

return ledger
