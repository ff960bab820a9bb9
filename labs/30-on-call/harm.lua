-- "Make nothing worse": the streams as the student found them, and what has been spoilt since.
local check = require "check"
local say = require "say"
local typed = require "typed"

local harm = {}
local found = {} -- by stream: its entries and its groups

local function entries_of(stream)
  return redis.entries(sim.peek("XRANGE", stream, "-", "+"))
end

local function pending_in(stream, group)
  return redis.pending(sim.peek("XPENDING", stream, group.name, "-", "+", 100))
end

function harm.remember(...)
  for _, stream in ipairs { ... } do
    local groups = redis.map(sim.peek("XINFO", "GROUPS", stream))
    for _, group in ipairs(groups) do
      group.stream, group.had = stream, {}
      for _, entry in ipairs(pending_in(stream, group)) do group.had[entry.id] = true end
    end
    found[stream] = { entries = entries_of(stream), groups = groups }
  end
end

local function has_fields(entry, fields)
  for name, value in pairs(fields) do
    if entry.fields[name] ~= value then return false end
  end
  return true
end

-- A judge's sentence and blame, if an entry that the stream had is gone, or will be.
function harm.removed(stream)
  for _, entry in ipairs(found[stream].entries) do
    local now = redis.entries(sim.peek("XRANGE", stream, entry.id, entry.id))[1]
    if not (now and has_fields(now, entry.fields)) then
      local place = { stream = stream, id = entry.id }
      return say("The entry {id} of {stream} is gone.", place),
        sim.last(place, nil, "deleted", "trimmed")
    end
  end
  return check.expiry(stream)
end

-- The same, if it has an entry more than it had. They can only be added at its end.
function harm.added(stream)
  local entry = entries_of(stream)[#found[stream].entries + 1]
  if not entry then return end
  local place = { stream = stream, id = entry.id }
  return say("The entry {id} was added to {stream}, which needed none.", place),
    sim.last(place, nil, "added")
end

-- The last command that made, moved or destroyed the group.
function harm.last_to_move(group)
  local last
  for _, event in ipairs(typed.commands()) do
    local words = event.words
    local names_it = event.command == "XGROUP" and words[4] == group.name
        and words[2]:upper() ~= "DELCONSUMER"
      or event.command == "XREADGROUP" and words[3] == group.name
    if names_it and not typed.error_of(event) then last = event end
  end
  return last
end

-- The same, if a group that it had is gone, has moved, or has something new pending.
function harm.to_groups(stream)
  for _, group in ipairs(found[stream].groups) do
    local now = typed.group(stream, group.name)
    if not now then
      return say("{stream} has lost its group {name}.", group), harm.last_to_move(group)
    end
    local places = { stream = stream, group = group.name,
      from = group["last-delivered-id"], to = now["last-delivered-id"] }
    if places.from ~= places.to then
      return say("The group {group} of {stream} was moved from {from} to {to}.", places),
        harm.last_to_move(group)
    end
    for _, entry in ipairs(pending_in(stream, group)) do
      if not group.had[entry.id] then
        places.id = entry.id
        return say("The entry {id} of {stream} has become pending in the group {group}.", places),
          sim.last(places, nil, "claimed", "delivered", "released")
      end
    end
  end
end

-- The first of all three.
function harm.to(stream)
  for _, judge in ipairs { harm.removed, harm.added, harm.to_groups } do
    local message, blame = judge(stream)
    if message then return message, blame end
  end
end

return harm
