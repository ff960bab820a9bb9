-- Properties, a line each. Each takes a table of options and returns a check; `name`, `title`,
-- `hint`, `points` and `progress` among the options override the check's own.
local cast = require "cast"
local ledger = require "ledger"
local insist = require "insist"
local prose = require "prose"
local say = require "say"

local check = {}
local jobs, need = ledger.jobs, insist.on

-- Every option that a property in this folder takes.
local insist_on_options = insist.on_only [[name title hint points progress attempts broken by
  by_words commands except excuses group most ms reversed stream what why within wrong]]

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

local LAST_SEEN = {
  acked = "{actor} acknowledged it all the same.",
  dropped = "{actor} dropped it from the pending list.",
  released = "{actor} released it, and nobody claimed it.",
  read = "{actor} read it, and no more came of it.",
}

local function last_handled(entry, group, step)
  local event = check.last(entry, step,
    "read", "delivered", "redelivered", "claimed", "acked", "released", "dropped")
  if not event or not group or event.group == group then return event end
  return last_handled(entry, group, event.step - 1)
end

-- The last time since this event that others of the group's pending entries were handed out again.
-- Recovery that stops short of an entry shows there.
local function last_recovery(since)
  local last
  for _, event in ipairs(sim.events("claimed", "redelivered")) do
    if event.step > since.step and event.stream == since.stream and event.group == since.group then
      last = event
    end
  end
  return last
end

local function fate_of_entry(entry, group, is_copy)
  local event = last_handled(entry, group)
  if not event then
    local removal = check.last(entry, nil, "trimmed", "deleted")
    if not removal then
      return is_copy and "No worker read it there." or "No worker ever read it."
    end
    return say("{actor} removed that entry from {stream} before anyone had read it.", removal)
  end
  local places = { actor = event.actor, owner = event.consumer or event.actor }
  if LAST_SEEN[event.kind] then return say(LAST_SEEN[event.kind], places) end
  if event.deliveries == 0 then
    return say("{owner} read it with NOACK, so Redis forgot it.", places)
  end
  local sentence = is_down(event.actor) and "It is still pending for {owner}, who is dead."
    or "It is still pending for {owner}."
  return say(sentence, places), { actor = places.owner, because = { last_recovery(event) } }
end

-- Where a job that was never done has got to, and what to add to its blame. Where other groups
-- read its stream too, `group` names the one that should have done it.
function check.whereabouts(job, group)
  if not job.id then return "It never reached the stream." end
  if job.shadowed_by then
    return say("It was given the same key as {job}.", { job = job.shadowed_by.key })
  end
  local copy = table.remove(ledger.forwarded(job))
  if not copy then return fate_of_entry(job, group) end
  local fate, details = fate_of_entry(copy, nil, true)
  details = details or { because = {} }
  table.insert(details.because, copy)
  details.stream, details.id = copy.stream, copy.id
  return prose.join(say("{actor} forwarded it to {stream}, as {id}.", copy), fate), details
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
  local title = say("every job is {what}", { what = what })
  local defaults = { name = "nothing-lost", title = title, progress = true }
  return check.new(defaults, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      if not job.effects[what] and not (options.except and options.except(job)) then
        local sentence = cast.deadline and "{job} was not {what} within the {allowed} s allowed."
          or "{job} was not {what}."
        local places = { job = job.key, what = what, allowed = (cast.deadline or 0) / 1000 }
        local reason, details = why(job)
        local blame = check.blame(job)
        for name, value in pairs(details or {}) do blame[name] = value end
        return prose.join(say(sentence, places), reason), blame
      end
    end
    if options.within then return first_late(what, options.within, options.except) end
  end)
end

-- The entry from which the event's actor had the job: a forwarded one, or else the job's own.
local function entry_behind(job, event)
  local entry, latest = job, 0
  for _, copy in ipairs(ledger.forwarded(job)) do
    local handing = sim.handed(copy, event)
      and check.last(copy, event.step, "delivered", "redelivered", "claimed")
    if handing and handing.step > latest then entry, latest = copy, handing.step end
  end
  return entry
end

local function why_twice(job, again, first)
  local older, newer = entry_behind(job, first), entry_behind(job, again)
  if older ~= job and older.stream == newer.stream and older.id ~= newer.id then
    return say("It was forwarded to {stream} twice, as {first} and {second}.",
      { stream = older.stream, first = older.id, second = newer.id })
  end
  local places = { first = first.actor, again = again.actor }
  local is_same = again.actor == first.actor
  if ledger.crashes(first.step, again.step, first.actor) > 0 then
    local ack = check.last(older, again.step, "acked")
    if ack and ack.actor == first.actor and ack.step > first.step
      and ledger.crashes(first.step, ack.step, first.actor) == 0 then
      return say("{first} did it, and acknowledged it before crashing. {again} then did it again.",
        places)
    end
    return say(is_same and "{first} did it and crashed. Restarted, {again} then did it again."
      or "{first} did it and crashed. {again} then did it again.", places)
  end
  for _, event in ipairs { again, first } do
    local claim = check.last(event == first and older or newer, event.step, "claimed")
    if claim and claim.previous and claim.previous ~= claim.consumer and claim.idle >= 0 then
      local owner = claim.previous
      if owner == first.actor or owner == again.actor then
        return say("{actor} claimed it after {ms} ms, while {owner} was still working on it.",
          { actor = claim.actor, ms = claim.idle, owner = owner })
      end
    end
  end
  if job.second_id then
    return say("The producer had added it twice, as {id} and {second_id}.", job)
  end
  return say(is_same and "{first} did it both times." or "First {first} did it, then {again}.",
    places)
end

-- No job has had options.what twice, unless options.excuses covers it (see ledger.repeated).
-- options.why(job, again, first) may say how it came about.
function check.no_effect_twice(options)
  local what, why = need(options, "what", "string"), options.why or why_twice
  local title = say("no job is {what} twice", { what = what })
  return check.new({ name = "no-effect-twice", title = title }, options, function()
    for n = 1, #jobs do
      local job = jobs[n]
      local events = job.effects[what]
      if events and events[2] then
        local again, first = ledger.repeated(job, what, options.excuses)
        if again then
          local message = say("{job} was {what} twice.", { job = job.key, what = what })
          return prose.join(message, why(job, again, first)), check.blame(job, again, first)
        end
      end
    end
  end)
end

-- Jobs with the same value in the field options.by (or all jobs) first get options.what in order:
-- oldest first, or with options.reversed newest first.
function check.order_per_key(options)
  local what = need(options, "what", "string")
  local defaults = { name = "in-order", title = say("jobs are {what} in order", options) }
  return check.new(defaults, options, function()
    local latest = {}
    for _, job in ipairs(jobs) do
      local event, key = ledger.effects(job, what)[1], job.fields[options.by] or true
      local earlier = event and latest[key]
      if earlier and options.reversed then
        if event.step > earlier.effects[what][1].step then
          return say("{job} was {what} after {earlier}, which is older.",
            { job = job.key, what = what, earlier = earlier.key }),
            check.blame(job, event, earlier.effects[what][1])
        end
      elseif earlier and event.step < earlier.effects[what][1].step then
        local added_elsewhere = job.stream ~= earlier.stream and check.last(job, nil, "added")
        return say("{job} was {what} before {earlier}, which was added first.",
          { job = job.key, what = what, earlier = earlier.key }),
          check.blame(earlier, earlier.effects[what][1], event, added_elsewhere or nil)
      end
      if event then latest[key] = job end
    end
  end)
end

-- Every job gets options.what within options.ms of being added.
function check.done_by(options)
  local what, ms = need(options, "what", "string"), need(options, "ms", "number")
  local title = say("each job is {what} within {allowed} s", { what = what, allowed = ms / 1000 })
  return check.new({ name = "in-time", title = title }, options, function()
    for _, job in ipairs(jobs) do
      local event = ledger.effects(job, what)[1]
      local took = (event and event.time or sim.elapsed()) - (job.added or 0)
      if took > ms then
        local sentence = event and "{job} was {what} only after {ms} ms."
          or "{job} was still not {what} after {ms} ms."
        return say(sentence, { job = job.key, what = what, ms = took }), check.blame(job, event)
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
  if added[1] then
    error(say("a check names the stream '{stream}', which is never used", { stream = stream }))
  end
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
        local job = ledger.by_id(first.id, stream)
        local sentence = first.consumer == ""
            and "Entry {id} is still pending for whoever claims it: nobody acknowledged it."
          or "Entry {id} is still pending for {consumer}: nobody acknowledged it."
        return say(sentence, first),
          { stream = stream, id = first.id, job = job and job.key, actor = first.consumer }
      end
    end
  end)
end

-- The job's first entry in the stream, if it ever had one there.
local function entry_in(job, stream)
  if (job.stream or stream) == stream then return job.id and job end
  for _, copy in ipairs(ledger.forwarded(job)) do
    if copy.stream == stream then return copy end
  end
end

-- For a judge: if the stream is set to expire, a message and the last command that asked for it.
function check.expiry(stream)
  if sim.peek("PTTL", stream) < 0 then return end
  local last
  for _, event in ipairs(sim.commands("EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT")) do
    if event.words[2] == stream then last = event end
  end
  return say("{stream} was set to expire, which will remove all its entries.",
    { stream = stream }), last
end

-- In the end every job's entry is still in options.stream, and is not about to expire.
function check.stream_intact(options)
  need(options, "stream", "string")
  local defaults = {
    name = "stream-intact",
    title = "the stream keeps its entries",
    hint = "others read this stream too. To move on, move your position.",
  }
  return check.new(defaults, options, function(run)
    insist_on_stream(run, options.stream)
    for _, job in ipairs(jobs) do
      local entry = entry_in(job, options.stream)
      local found = entry and sim.peek("XRANGE", options.stream, entry.id, entry.id)
      if entry and not (found and found[1]) then
        return say("The entry of {job} was removed from {stream}.",
          { job = job.key, stream = options.stream }),
          check.blame(job, check.last(entry, nil, "deleted", "trimmed"))
      end
    end
    return check.expiry(options.stream)
  end)
end

local function is_about(event, stream, group)
  return event.stream == stream and (not event.group or event.group == group)
end

-- A count that `changes` move up and down (kind -> +1 or -1) never passes options.most.
local function bounded(rule, options, changes, ...)
  local kinds = { ... }
  need(options, "stream", "string")
  need(options, "most", "number")
  return check.new({ name = rule.name, title = say(rule.title, options) }, options, function(run)
    insist_on_stream(run, options.stream)
    local events, count = sim.events(table.unpack(kinds)), 0
    for i, event in ipairs(events) do
      if is_about(event, options.stream, options.group) then count = count + changes[event.kind] end
      -- XADD trims after it adds: only the end of a step counts.
      if count > options.most and not (events[i + 1] and events[i + 1].step == event.step) then
        return say(rule.sentence, { stream = options.stream, count = count }), { step = event.step }
      end
    end
  end)
end

-- options.stream never holds more than options.most entries.
function check.length_bounded(options)
  local changes = { added = 1, trimmed = -1, deleted = -1 }
  local rule = { name = "length-bounded", title = "the length of {stream} stays within {most}",
    sentence = "The length of {stream} reached {count}." }
  return bounded(rule, options, changes, "added", "trimmed", "deleted")
end

-- options.group never has more than options.most entries of options.stream still to be delivered.
function check.lag_bounded(options)
  local rule = { name = "lag-bounded", title = "the lag of {stream} stays within {most}",
    sentence = "The lag of {stream} reached {count}." }
  return bounded(rule, options, { added = 1, delivered = -1 }, "added", "delivered")
end

-- No worker sends more than options.most (300) commands in one second that neither change anything
-- nor bring it an entry.
function check.no_busy_polling(options)
  local most = options and options.most or 300
  local defaults = {
    name = "no-busy-polling",
    title = "an idle worker waits",
    hint = "BLOCK takes milliseconds, as does Lua's sim.sleep. Python's time.sleep takes seconds. "
      .. "If the waits are right, does the worker keep going over what is already done?",
  }
  return check.new(defaults, options, function()
    for _, name in ipairs(cast.names) do
      local count, step = sim.fruitless(name)
      if count > most then
        return say("{actor} sent {count} commands in one second that did nothing.",
          { actor = name, count = count }), { step = step, actor = name }
      end
    end
  end)
end

-- (words, keyword): the word after `keyword` among a command's words, before STREAMS.
check.option = sim.option

-- A rule about commands: options.broken(words, event) returns a sentence for one that breaks it.
-- (In its place, options.wrong may return only what follows the name of the actor.)
-- options.commands lists the names to look at. With options.by_words, repeats are not looked at.
function check.commands(options)
  need(options, "commands", "table")
  local rule = need(options, options.wrong and "wrong" or "broken", "function")
  local list = options.by_words and sim.distinct or sim.commands
  return check.new({}, options, function()
    for _, event in ipairs(list(table.unpack(options.commands))) do
      local message = rule(event.words, event)
      if message and options.wrong then
        return say("{actor} {did_wrong}", { actor = event.actor, did_wrong = message }), event
      end
      if message then return message, event end
    end
  end)
end

-- Every one of options.commands has a COUNT of at most options.most.
function check.largest_count(options)
  local most = need(options, "most", "number")
  local title = say("every read has a COUNT of at most {most}", options)
  return check.new({ name = "small-pages", title = title }, options, check.commands {
    commands = options.commands,
    by_words = true,
    broken = function(words, event)
      local count = tonumber(check.option(words, "COUNT"))
      if not count or count < 1 then
        return say("{actor} read with no COUNT, which asks for everything.", event)
      elseif count > most then
        return say("{actor} read with COUNT {count}.", { actor = event.actor, count = count })
      end
    end,
  }.judge)
end

local TRIMMING = { "XADD", "XTRIM", "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT" }

-- XADD with MAXLEN 0 is let off: it is a way to make an empty stream, and any harm shows at once.
local function is_plain_add(words)
  return (check.option(words, "MAXLEN") or "0") == "0" and not check.option(words, "MINID")
end

-- Nobody trims options.stream or lets it expire, even with a limit that no run is long enough to
-- reach. options.commands may name more commands that must not be sent to it.
function check.never_trimmed(options)
  local stream = need(options, "stream", "string")
  local commands = { table.unpack(options.commands or {}) }
  table.move(TRIMMING, 1, #TRIMMING, #commands + 1, commands)
  local defaults = { name = "never-trimmed", title = "the stream keeps its entries" }
  return check.new(defaults, options, check.commands {
    commands = commands,
    by_words = true,
    broken = function(words, event)
      if words[2] ~= stream or event.command == "XADD" and is_plain_add(words) then return end
      return say("{actor}'s {command} can remove entries from {stream}, which must keep them all.",
        { actor = event.actor, command = event.command, stream = stream })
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
  local title = say("a claim asks for {ms} ms of idle time", options)
  return check.new({ name = "min-idle", title = title }, options, check.commands {
    commands = { "XCLAIM", "XAUTOCLAIM", "XREADGROUP" },
    by_words = true,
    broken = function(_, event)
      local idle = check.min_idle(event)
      if idle and idle < ms then
        return say("{actor} claimed with a min-idle-time of {ms} ms.",
          { actor = event.actor, ms = idle })
      end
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
        if not sim.handed(job, event) and entry_behind(job, event) == job then
          return say("{actor} {what} {job}, which no read or claim had handed to {actor}.",
            { actor = event.actor, what = what, job = job.key }), check.blame(job, event)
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

-- If the job's own stream has a group of that name, no namesake on another stream will do.
local function was_handed_out_later(job, group, step)
  for _, info in ipairs(job.stream and redis.map(sim.peek("XINFO", "GROUPS", job.stream)) or {}) do
    if info.name == (group or info.name) then return false end
  end
  for _, copy in ipairs(ledger.forwarded(job)) do
    if was_handed_out(copy, group, step) then return true end
  end
  return false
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
        if not (second and was_handed_out(second, group, event.step))
          and not was_handed_out_later(job, group, event.step) then
          return say(sentence, { actor = event.actor, job = job.key, group = group }),
            check.blame(job, event)
        end
      end
    end
  end)
end

return check
