local typed = require "typed"

local SECRET, WANTED = "5000-0", "2000-0 3000-0 4000-0"
local history = {
  { "1000-0", "user", "ann", "event", "login" },
  { "2000-0", "user", "bo", "event", "login" },
  { "3000-0", "user", "ann", "event", "search" },
  { "4000-0", "user", "bo", "event", "buy" },
  { SECRET, "user", "cy", "password", "hunter2" },
  { "6000-0", "user", "bo", "event", "logout" },
}

local function appends()
  local reply = sim.peek("XRANGE", "log", "(6000-0", "+")
  local message = "log has no new entry with user ann and event logout."
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields.user == "ann" and entry.fields.event == "logout" then return end
  end
  if reply and reply[1] then
    message = ('%s The newest has "%s".'):format(message, table.concat(reply[#reply][2], '" "'))
  end
  return typed.missed(message, "XADD")
end

local function reads_the_range()
  local reads = typed.sent("XRANGE", "log")
  for _, event in ipairs(reads) do
    if typed.ids(event.reply) == WANTED then return end
  end
  if not reads[1] then return typed.missed("No XRANGE read log.", "XRANGE") end
  local got = typed.ids(reads[#reads].reply)
  return typed.missed(("No XRANGE returned exactly %s. The last returned %s."):format(
    WANTED, got == "" and "nothing" or got), "XRANGE")
end

local function deletes_one()
  for _, entry in ipairs(history) do
    local id = entry[1]
    local is_there = typed.ids(sim.peek("XRANGE", "log", id, id)) == id
    if id == SECRET and is_there then
      return typed.missed("The password is still in log, in entry " .. id .. ".", id)
    elseif id ~= SECRET and not is_there then
      return "Entry " .. id .. " is gone from log, and it should have stayed."
    end
  end
end

local function drops_the_draft()
  for _, event in ipairs(typed.sent("RENAME", "draft")) do
    if sim.peek("EXISTS", event.words[3]) == 1 then return "draft was only renamed.", event end
  end
  if sim.peek("EXISTS", "draft") == 0 then return end
  if sim.peek("XLEN", "draft") == 0 then return "draft is empty, but the key is still there." end
  return typed.missed("draft is still there.", "draft")
end

local WRITES = { XADD = true, XDEL = true, XDELEX = true, XTRIM = true, DEL = true }

local function changes_log(event)
  local reply = event.reply -- a count, an ID, or from XDELEX a list with 1 for each deletion
  if not WRITES[event.command] or event.words[2] ~= "log" then return false end
  if type(reply) ~= "table" then return reply and reply ~= 0 end
  return reply[1] and math.max(table.unpack(reply)) > 0
end

local function counts()
  local asked = table.remove(typed.sent("XLEN", "log"))
  if not asked then return typed.missed("Nothing asks for the length of log.", "XLEN") end
  for _, event in ipairs(typed.commands()) do
    if event.order > asked.order and changes_log(event) then
      return "log changed after its length was asked for.", event
    end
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
