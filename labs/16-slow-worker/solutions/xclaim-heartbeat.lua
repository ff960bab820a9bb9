-- Before each page, check that the entry is still ours and claim it afresh. A pause between the two
-- can still steal it back. That costs time, but the token keeps the pages right.
-- Not covered: a page that takes over 5 s, and a report that kills every worker (lab 17).
local me = sim.name()

-- Shows that this worker is alive. Returns false if the entry is no longer its own.
local function heartbeat(id)
  if #redis.call("XPENDING", "jobs", "reports", id, id, 1, me) == 0 then return false end
  redis.call("XCLAIM", "jobs", "reports", me, 0, id, "JUSTID")
  return true
end

local function handle(reply)
  local entry = redis.entries(reply)[1]
  if not entry then return end
  local token = new_token(entry.fields) -- before the first heartbeat, which shows that it is good
  for page = 1, tonumber(entry.fields.pages) do
    if not (heartbeat(entry.id) and write_page(entry.fields, page, token)) then return end
  end
  redis.call("XACK", "jobs", "reports", entry.id)
end

-- CLAIM passes over an entry that was trimmed while pending, which would stay pending for ever.
-- XAUTOCLAIM drops and names such entries, and with this min-idle-time it claims no others.
local cursor = "0-0"
local function report_trimmed()
  local reply = redis.call("XAUTOCLAIM", "jobs", "reports", me, math.maxinteger, cursor,
    "COUNT", 10)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  report_trimmed()
end
