-- Properties, a line each. Each takes a table of options and returns a check; `name`, `title`,
-- `hint`, `points` and `progress` among the options override the check's own.
local cast = require "cast"
local ledger = require "ledger"
local insist = require "insist"
local say = require "say"

local check = {}
local jobs, need = ledger.jobs, insist.on

-- Every option that a property in this folder takes.
local insist_on_options = insist.on_only [[name title hint points progress attempts by by_words
  commands except excuses group most ms reversed stream what why within wrong]]

-- A check from its defaults, the lab's options, and its judge.
function check.new(defaults, options, judge)
  insist_on_options(options)
  for _, key in ipairs { "name", "title", "hint", "points", "progress" } do
    if options[key] ~= nil then defaults[key] = options[key] end
  end
  defaults.judge = judge
  return defaults
end

-- One check from a list of them: it fails as the first of them that fails. The list also holds the
-- options.
function check.all_of(checks)
  local first = checks[1]
  local defaults = { name = first.name, title = first.title, progress = first.progress }
  return check.new(defaults, checks, function(run)
    for _, part in ipairs(checks) do
      local message, blame = part.judge(run)
      if message then return message, blame end
    end
  end)
end

-- What a judge blames: a job, and the event at which it shows, if there is one. Any further events
-- are others that the message speaks of, which the story must show.
function check.blame(job, event, ...)
  local because = { ... }
  local twin = job.shadowed_by -- the job that had used its key
  for _, events in pairs(twin and twin.effects or {}) do because[#because + 1] = events[1] end
  local step = event and event.step
  return { job = job.key, stream = job.stream, id = job.id, step = step, because = because }
end

-- (job, step, kind, ...): the last change of these kinds to the entry, up to a step.
check.last = sim.last

local function is_down(name)
  return name ~= "lab" and name ~= "" and sim.state(name) == "crashed"
end

-- Where a job that was never done has got to.
function check.whereabouts(job)
  if not job.id then return "It never reached the stream." end
  if job.shadowed_by then return "It was given the same key as " .. job.shadowed_by.key .. "." end
  local event = check.last(job, nil,
    "read", "delivered", "redelivered", "claimed", "acked", "released", "dropped")
  if not event then return "No worker ever read it." end
  local who = event.consumer or event.actor
  if event.kind == "acked" then return event.actor .. " acknowledged it all the same." end
  if event.kind == "dropped" then return event.actor .. " dropped it from the pending list." end
  if event.kind == "released" then return event.actor .. " released it, and nobody claimed it." end
  if event.kind == "read" then return event.actor .. " read it, and no more came of it." end
  if event.deliveries == 0 then return who .. " read it with NOACK, so Redis forgot it." end
  return "It is still pending for " .. who .. (is_down(event.actor) and ", who is dead." or "."),
    { actor = who }
end

-- The time by which something that became due at `from` must be done, if it gets `ms`. A fault
-- that strikes before then starts the count again, from when the fault is over.
function check.deadline(from, ms, setbacks)
  local deadline = from + ms
  for _, setback in ipairs(setbacks or sim.setbacks()) do
    if setback.time <= deadline then deadline = math.max(deadline, setback.ends + ms) end
  end
  return deadline
end

local function first_late(what, ms, except)
  local setbacks = sim.setbacks()
  for n = 1, #jobs do
    local job = jobs[n]
    local event = ledger.effects(job, what)[1]
    if event and job.added and event.time - job.added > ms and not (except and except(job)) then
      local deadline = check.deadline(job.added, ms, setbacks)
      if event.time > deadline then
        local sentence = deadline - ms == job.added
            and "{job} was {what} only {took} s after it arrived, and {allowed} s are allowed."
          or "{job} was {what} only {took} s after the last fault, and {allowed} s are allowed."
        local took = (event.time - (deadline - ms)) / 1000
        return say(sentence, { job = job.key, what = what, took = took, allowed = ms / 1000 }),
          check.blame(job, event)
      end
    end
  end
end

-- Every job has had the effect options.what, unless options.except(job) lets it off.
-- options.why(job) may say what became of one that has not, in place of check.whereabouts,
-- and add a table with the actor or the step to blame. With options.within, each job has so many ms
-- from its own arrival, as in check.deadline, however long other jobs keep coming.
function check.nothing_lost(options)
  local what, why = need(options, "what", "string"), options.why or check.whereabouts
  local defaults = { name = "nothing-lost", title = "every job is " .. what, progress = true }
  return check.new(defaults, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      if not job.effects[what] and not (options.except and options.except(job)) then
        local late = cast.deadline and (" within the %g s allowed"):format(cast.deadline / 1000)
        local reason, details = why(job)
        local blame = check.blame(job)
        for name, value in pairs(details or {}) do blame[name] = value end
        return ("%s was not %s%s. %s"):format(job.key, what, late or "", reason), blame
      end
    end
    if options.within then return first_late(what, options.within, options.except) end
  end)
end

local function why_twice(job, again, first)
  if ledger.crashes(first.step, again.step, first.actor) > 0 then
    return ("%s did it and crashed. %s then did it again."):format(
      first.actor, again.actor == first.actor and "Restarted, " .. again.actor or again.actor)
  end
  for _, event in ipairs { again, first } do
    local claim = check.last(job, event.step, "claimed")
    if claim and claim.previous and claim.previous ~= claim.consumer and claim.idle >= 0 then
      local owner = claim.previous
      if owner == first.actor or owner == again.actor then
        return ("%s claimed it after %d ms, while %s was still working on it."):format(
          claim.actor, claim.idle, owner)
      end
    end
  end
  if job.second_id then
    return ("The producer had added it twice, as %s and %s."):format(job.id, job.second_id)
  end
  if first.actor == again.actor then return first.actor .. " did it both times." end
  return ("First %s did it, then %s."):format(first.actor, again.actor)
end

-- No job has had options.what twice, unless options.excuses covers it (see ledger.repeated).
-- options.why(job, again, first) may say how it came about.
function check.no_effect_twice(options)
  local what, why = need(options, "what", "string"), options.why or why_twice
  local defaults = { name = "no-effect-twice", title = "no job is " .. what .. " twice" }
  return check.new(defaults, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      local events = job.effects[what]
      if events and events[2] then
        local again, first = ledger.repeated(job, what, options.excuses)
        if again then
          return ("%s was %s twice. %s"):format(job.key, what, why(job, again, first)),
            check.blame(job, again, first)
        end
      end
    end
  end)
end

-- Jobs with the same value in the field options.by (or all jobs) first get options.what in order:
-- oldest first, or with options.reversed newest first.
function check.order_per_key(options)
  local what = need(options, "what", "string")
  local defaults = { name = "in-order", title = "jobs are " .. what .. " in order" }
  return check.new(defaults, options, function()
    local latest = {}
    for _, job in ipairs(jobs) do
      local event, key = ledger.effects(job, what)[1], job.fields[options.by] or true
      local earlier = event and latest[key]
      if earlier and options.reversed then
        if event.step > earlier.effects[what][1].step then
          return ("%s was %s after %s, which is older."):format(job.key, what, earlier.key),
            check.blame(job, event, earlier.effects[what][1])
        end
      elseif earlier and event.step < earlier.effects[what][1].step then
        return ("%s was %s before %s, which was added first."):format(job.key, what, earlier.key),
          check.blame(earlier, earlier.effects[what][1], event)
      end
      if event then latest[key] = job end
    end
  end)
end

-- Every job gets options.what within options.ms of being added.
function check.done_by(options)
  local what, ms = need(options, "what", "string"), need(options, "ms", "number")
  local title = ("each job is %s within %g s"):format(what, ms / 1000)
  return check.new({ name = "in-time", title = title }, options, function()
    for _, job in ipairs(jobs) do
      local event = ledger.effects(job, what)[1]
      local took = (event and event.time or sim.elapsed()) - (job.added or 0)
      if took > ms then
        local told = event and "%s was %s only after %d ms." or "%s was still not %s after %d ms."
        return told:format(job.key, what, took), check.blame(job, event)
      end
    end
  end)
end

-- A rule about a misspelt stream could never fail. One look, in the story, is enough to tell.
local function insist_on_stream(run, stream)
  if not run.story or sim.peek("EXISTS", stream) == 1 then return end
  local added = sim.events("added")
  for _, event in ipairs(added) do
    if event.stream == stream then return end
  end
  if added[1] then error("a check names the stream '" .. stream .. "', which is never used") end
end

-- In the end nothing is pending in options.stream, for options.group or for any group.
function check.pending_drained(options)
  local stream = need(options, "stream", "string")
  local defaults = { name = "pending-drained", title = "nothing stays pending" }
  return check.new(defaults, options, function(run)
    insist_on_stream(run, stream)
    if cast.pending(stream, options.group) == 0 then return end
    for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", stream))) do
      if group.pending > 0 and group.name == (options.group or group.name) then
        local first = redis.pending(sim.peek("XPENDING", stream, group.name, "-", "+", 1))[1]
        local job = ledger.by_id(first.id)
        return ("Entry %s is still pending for %s: nobody acknowledged it."):format(
          first.id, first.consumer ~= "" and first.consumer or "whoever claims it"),
          { stream = stream, id = first.id, job = job and job.key, actor = first.consumer }
      end
    end
  end)
end

-- In the end every job's entry is still in options.stream, and is not about to expire.
function check.stream_intact(options)
  need(options, "stream", "string")
  local defaults = {
    name = "stream-intact",
    title = "the stream keeps its entries",
    hint = "others read this stream too. To move on, move your position.",
  }
  return check.new(defaults, options, function()
    for _, job in ipairs(jobs) do
      local found = sim.peek("XRANGE", options.stream, job.id, job.id)
      if not (found and found[1]) then
        return ("The entry of %s was removed from %s."):format(job.key, options.stream),
          check.blame(job, check.last(job, nil, "deleted", "trimmed"))
      end
    end
    if sim.peek("PTTL", options.stream) >= 0 then
      return options.stream .. " was set to expire, which will remove all its entries.",
        table.remove(sim.commands("EXPIRE", "PEXPIRE"))
    end
  end)
end

local function is_about(event, stream, group)
  return event.stream == stream and (not event.group or event.group == group)
end

-- A count that `changes` move up and down (kind -> +1 or -1) never passes options.most.
local function bounded(name, options, changes, ...)
  local kinds = { ... }
  local stream, most = need(options, "stream", "string"), need(options, "most", "number")
  local title = ("the %s of %s stays within %d"):format(name, stream, most)
  return check.new({ name = name .. "-bounded", title = title }, options, function(run)
    insist_on_stream(run, options.stream)
    local events, count = sim.events(table.unpack(kinds)), 0
    for i, event in ipairs(events) do
      if is_about(event, options.stream, options.group) then count = count + changes[event.kind] end
      -- XADD trims after it adds: only the end of a step counts.
      if count > options.most and not (events[i + 1] and events[i + 1].step == event.step) then
        local message = ("The %s of %s reached %d."):format(name, options.stream, count)
        return message, { step = event.step }
      end
    end
  end)
end

-- options.stream never holds more than options.most entries.
function check.length_bounded(options)
  local changes = { added = 1, trimmed = -1, deleted = -1 }
  return bounded("length", options, changes, "added", "trimmed", "deleted")
end

-- options.group never has more than options.most entries of options.stream still to be delivered.
function check.lag_bounded(options)
  return bounded("lag", options, { added = 1, delivered = -1 }, "added", "delivered")
end

-- No worker sends more than options.most (300) commands in one second that neither change anything
-- nor bring it an entry.
function check.no_busy_polling(options)
  local most = options and options.most or 300
  local defaults = {
    name = "no-busy-polling",
    title = "an idle worker waits",
    hint = "BLOCK and sim.sleep take milliseconds.",
  }
  return check.new(defaults, options, function()
    for _, name in ipairs(cast.names) do
      local count, step = sim.fruitless(name)
      if count > most then
        return ("%s sent %d commands in one second that did nothing."):format(name, count),
          { step = step, actor = name }
      end
    end
  end)
end

-- (words, keyword): the word after `keyword` among a command's words, before STREAMS.
check.option = sim.option

-- A rule about commands: options.wrong(words, event) returns a message for one that breaks it.
-- options.commands lists the names to look at. With options.by_words, repeats are not looked at.
function check.commands(options)
  need(options, "commands", "table")
  need(options, "wrong", "function")
  local list = options.by_words and sim.distinct or sim.commands
  return check.new({}, options, function()
    for _, event in ipairs(list(table.unpack(options.commands))) do
      local message = options.wrong(event.words, event)
      if message then return event.actor .. " " .. message, event end
    end
  end)
end

-- Every one of options.commands has a COUNT of at most options.most.
function check.largest_count(options)
  local most = need(options, "most", "number")
  local title = ("every read has a COUNT of at most %d"):format(most)
  return check.new({ name = "small-pages", title = title }, options, check.commands {
    commands = options.commands,
    by_words = true,
    wrong = function(words)
      local count = tonumber(check.option(words, "COUNT"))
      if not count or count < 1 then return "read with no COUNT, which asks for everything." end
      if count > most then return ("read with COUNT %s."):format(count) end
    end,
  }.judge)
end

-- The min-idle-time that an XCLAIM, an XAUTOCLAIM or an XREADGROUP asked for, if it did.
function check.min_idle(event)
  if event.command == "XREADGROUP" then return tonumber(sim.option(event, "CLAIM")) end
  return tonumber(event.words[5])
end

-- Every claim, of any kind, asks for an idle time of at least options.ms.
function check.least_idle(options)
  local ms = need(options, "ms", "number")
  local defaults = { name = "min-idle", title = ("a claim asks for %d ms of idle time"):format(ms) }
  return check.new(defaults, options, check.commands {
    commands = { "XCLAIM", "XAUTOCLAIM", "XREADGROUP" },
    by_words = true,
    wrong = function(_, event)
      local idle = check.min_idle(event)
      if idle and idle < ms then return ("claimed with a min-idle-time of %s ms."):format(idle) end
    end,
  }.judge)
end

-- A worker does options.what only for an entry that a read or a claim has handed to it.
function check.works_on_its_own(options)
  local what = need(options, "what", "string")
  local defaults = { name = "own-work", title = "a worker does only what it was handed" }
  return check.new(defaults, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      local events = ledger.effects(job, what)
      for i = 1, #events do
        local event = events[i]
        if not sim.handed(job, event) then
          return ("%s %s %s, which no read or claim had handed to %s."):format(
            event.actor, what, job.key, event.actor), check.blame(job, event)
        end
      end
    end
  end)
end

local function was_handed_out(entry, group, step)
  repeat
    local event = check.last(entry, step, "delivered", "redelivered", "claimed")
    if not event then return false end
    step = event.step - 1
  until event.group == (group or event.group)
  return true
end

-- A job gets options.what only once options.group (or any group) has handed out its entry, or its
-- second one. Any read or claim will do, by anyone: workers may pass jobs among themselves.
function check.through_group(options)
  local what, group = need(options, "what", "string"), options.group
  local defaults = { name = "through-the-group", title = "jobs are read through the group" }
  local sentence = group and "{actor} worked on {job}, which the group {group} had not handed out."
    or "{actor} worked on {job}, which no group had handed out."
  return check.new(defaults, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      local event = job.id and ledger.effects(job, what)[1]
      if event and not was_handed_out(job, group, event.step) then
        local second = job.second_id and { stream = job.stream, id = job.second_id }
        if not (second and was_handed_out(second, group, event.step)) then
          return say(sentence, { actor = event.actor, job = job.key, group = group }),
            check.blame(job, event)
        end
      end
    end
  end)
end

return check
