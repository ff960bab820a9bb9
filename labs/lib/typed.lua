-- For type labs: what the student's commands replied, and what they left behind.
local typed = {}

-- The IDs of the entries in a reply, as "1-0 2-0".
function typed.ids(reply)
  local ids = {}
  for i, entry in ipairs(redis.entries(reply)) do ids[i] = entry.id end
  return table.concat(ids, " ")
end

-- The student's commands of this name whose word number `at` (2) is `key`, and that gave no error.
function typed.sent(name, key, at)
  local found = {}
  for _, event in ipairs(sim.commands(name)) do
    local failed = type(event.reply) == "table" and event.reply.err
    if event.words[at or 2] == key and not failed then found[#found + 1] = event end
  end
  return found
end

-- A group as XINFO GROUPS tells it, or nil.
function typed.group(stream, name)
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", stream))) do
    if group.name == name then return group end
  end
end

-- The message for a goal that was missed. It adds the first error that a command with these words
-- got, as that is usually the reason.
function typed.missed(message, ...)
  for _, event in ipairs(sim.commands()) do
    local line = " " .. table.concat(event.words, " "):lower() .. " "
    local matches = type(event.reply) == "table" and event.reply.err
    for _, word in ipairs { ... } do
      matches = matches and line:find(" " .. word:lower() .. " ", 1, true)
    end
    if matches then
      return ("%s Line %d got an error: %s"):format(message, event.line, event.reply.err), event
    end
  end
  return message
end

return typed
