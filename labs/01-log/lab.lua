local say = require "say"
local typed = require "typed"

local SECRET, PASSWORD, WANTED = "5000-0", "hunter2", "2000-0 3000-0 4000-0"
local history = {
  { "1000-0", "user", "ann", "event", "login" },
  { "2000-0", "user", "bo", "event", "login" },
  { "3000-0", "user", "ann", "event", "search" },
  { "4000-0", "user", "bo", "event", "buy" },
  { SECRET, "user", "cy", "password", PASSWORD },
  { "6000-0", "user", "bo", "event", "logout" },
}

local function log_entries()
  return redis.entries(sim.peek("XRANGE", "log", "-", "+"))
end

local function appends()
  local reply = sim.peek("XRANGE", "log", "(6000-0", "+")
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields.user == "ann" and entry.fields.event == "logout" then return end
  end
  if not (reply and reply[1]) then
    return typed.missed(say("log has no new entry with user ann and event logout."), "XADD")
  end
  local words = table.concat(reply[#reply][2], '" "')
  return typed.missed(
    say('log has no new entry with user ann and event logout. The newest has "{words}".',
      { words = words }), "XADD")
end

local function reads_the_range()
  local reads = typed.sent("XRANGE", "log")
  for _, event in ipairs(reads) do
    if typed.ids(event.reply) == WANTED then return end
  end
  if not reads[1] then return typed.missed(say("No XRANGE read log."), "XRANGE") end
  local got = typed.ids(reads[#reads].reply)
  local sentence = got == "" and "No XRANGE returned exactly {wanted}. The last returned nothing."
    or "No XRANGE returned exactly {wanted}. The last returned {got}."
  return typed.missed(say(sentence, { wanted = WANTED, got = got }), "XRANGE")
end

local function deletes_one()
  local by_id = {}
  for _, entry in ipairs(log_entries()) do
    by_id[entry.id] = entry.fields
    for _, value in pairs(entry.fields) do
      if value == PASSWORD then
        return typed.missed(say("The password is still in log, in entry {id}.", entry), entry.id)
      end
    end
  end
  for _, old in ipairs(history) do
    local id, fields = old[1], by_id[old[1]]
    if id ~= SECRET and not (fields and fields.user == old[3] and fields.event == old[5]) then
      return say("Entry {id} is gone from log, and it should have stayed.", { id = id })
    end
  end
end

local function drops_the_draft()
  if sim.peek("EXISTS", "draft") == 1 then
    local is_empty = sim.peek("XLEN", "draft") == 0
    if is_empty then return say("draft is empty, but the key is still there.") end
    return typed.missed(say("draft is still there."), "draft")
  end
  local name, renaming = "draft", nil
  for _, event in ipairs(typed.commands()) do
    if event.command == "RENAME" and not typed.error_of(event) then
      if event.words[2] == name then
        name, renaming = event.words[3], event
      elseif event.words[3] == name then
        return -- another key has taken its place
      end
    end
  end
  local first = renaming and redis.entries(sim.peek("XRANGE", name, "-", "+", "COUNT", 1))[1]
  if first and first.fields.note then return say("draft was only renamed."), renaming end
end

-- The length of log that a command's reply gives, if it does.
local function length_in(event)
  local words = event.words
  if typed.error_of(event) then return nil end
  if event.command == "XLEN" and words[2] == "log" then return event.reply end
  if event.command == "XINFO" and words[2]:upper() == "STREAM" and words[3] == "log" then
    return redis.map(event.reply).length
  end
end

local EDITS = { XADD = true, XDEL = true, XDELEX = true, XACKDEL = true, XTRIM = true }

local function edits_log(event)
  local reply = event.reply -- a count, an ID, or a list with 1 for each deletion
  if not EDITS[event.command] or event.words[2] ~= "log" then return false end
  if type(reply) ~= "table" then return reply and reply ~= 0 end
  for _, code in ipairs(reply) do
    if code == 1 then return true end
  end
  return false
end

local function counts()
  local length, edit
  for _, event in ipairs(typed.commands()) do
    if length_in(event) then
      length, edit = length_in(event), nil
    elseif edits_log(event) then
      edit = edit or event
    end
  end
  if not length then return typed.missed(say("Nothing asks for the length of log."), "XLEN") end
  if edit or length ~= sim.peek("XLEN", "log") then
    return say("log changed after its length was asked for."), edit
  end
end

return {
  title = "A stream is a log",
  kind = "type",
  hints = {
    "'streamlab run 1' plays your file and shows each reply. Each goal is one command.",
    "XRANGE takes the first and the last ID that you want, both included. XDEL removes an entry; "
      .. "DEL removes a whole key.",
    "XADD log * user ann event logout, then XRANGE log 2000 4000. Find the password's ID with "
      .. "XRANGE log - +, and give it to XDEL log.",
  },

  play = function()
    for _, entry in ipairs(history) do redis.call("XADD", "log", table.unpack(entry)) end
    redis.call("XADD", "draft", "1-0", "note", "test")
  end,

  checks = {
    { name = "append", title = "ann's logout is appended", judge = appends },
    { name = "range", title = "one XRANGE reads 2000 to 4000", judge = reads_the_range,
      hint = "both ends of a range are included, and they are IDs, not positions." },
    { name = "delete-one", title = "only the password is deleted", judge = deletes_one,
      hint = "reading removes nothing, and DEL removes everything." },
    { name = "delete-key", title = "draft is gone", judge = drops_the_draft,
      hint = "a stream outlives its last entry." },
    { name = "length", title = "the final length is asked for", judge = counts },
  },
}
