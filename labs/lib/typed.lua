-- For type labs: what the student's commands replied, and what they left behind.
local prose = require "prose"
local say = require "say"

local typed = {}

-- The IDs of the entries in a reply, as "1-0 2-0".
function typed.ids(reply)
  local ids = {}
  for i, entry in ipairs(redis.entries(reply)) do ids[i] = entry.id end
  return table.concat(ids, " ")
end

local function error_of(event)
  return type(event.reply) == "table" and event.reply.err
end

-- (event): the text of the error that it got, if it did.
typed.error_of = error_of

local function is_queued(event)
  return type(event.reply) == "table" and event.reply.ok == "QUEUED"
end

-- The student's commands in the order in which they ran, each with its place in it as `order`. One
-- that MULTI queued runs at EXEC, and has its step and its reply from there; or else is left out.
function typed.commands()
  local ran, queues = {}, {}
  local function add(event, step, reply)
    local order = #ran + 1
    ran[order] = setmetatable({ order = order, step = step, reply = reply }, { __index = event })
  end
  for _, event in ipairs(sim.commands()) do
    if is_queued(event) then
      table.insert(queues[event.actor], event)
    else
      if event.command == "MULTI" and not error_of(event) then queues[event.actor] = {} end
      for i, reply in ipairs(event.command == "EXEC" and event.reply or {}) do
        add(queues[event.actor][i], event.step, reply)
      end
      add(event, event.step, event.reply)
    end
  end
  return ran
end

-- Those of them with this name whose word number `at` (2) is `key`, and that gave no error.
function typed.sent(name, key, at)
  local found = {}
  for _, event in ipairs(typed.commands()) do
    if event.command == name:upper() and event.words[at or 2] == key and not error_of(event) then
      found[#found + 1] = event
    end
  end
  return found
end

-- A group as XINFO GROUPS tells it, or nil.
function typed.group(stream, name)
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", stream))) do
    if group.name == name then return group end
  end
end

local function has_words(event, words)
  local line = " " .. table.concat(event.words, " "):lower() .. " "
  for _, word in ipairs(words) do
    if not line:find(" " .. word:lower() .. " ", 1, true) then return false end
  end
  return true
end

-- The message for a goal that was missed. If a command with these words got an error, or was queued
-- and never ran, it adds that, as it is usually the reason.
function typed.missed(message, ...)
  local words, has_run = { ... }, {}
  for _, event in ipairs(typed.commands()) do
    has_run[event.line] = true
    if error_of(event) and has_words(event, words) then
      return prose.join(message, say("Line {line} got an error: {error}",
        { line = event.line, error = error_of(event) })), event
    end
  end
  for _, event in ipairs(sim.commands()) do
    if not has_run[event.line] and has_words(event, words) then
      return prose.join(message, say("Line {line} was queued after MULTI, and no EXEC ran it.",
        { line = event.line })), event
    end
  end
  return message
end

return typed
