-- Reading one's own history is a heartbeat that cannot steal: it resets the idle time only of what
-- is still ours. It counts as a delivery, so the delivery count no longer counts attempts.
-- Not covered: a page that takes over 5 s, and a report that kills every worker (lab 17).
local me, cursor = sim.name(), "0-0"

-- Shows that this worker is alive. Returns false if the entry is no longer its own.
local function heartbeat(id)
  -- Start just before this ID, so as not to renew what an earlier life of this worker left.
  local ms, sequence = id:match("(%d+)-(%d+)")
  local before = sequence == "0" and (ms - 1) .. "-18446744073709551615"
    or ms .. "-" .. (sequence - 1)
  local mine = redis.entries(redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "STREAMS", "jobs", before))[1]
  return mine and mine.id == id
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

while true do
  handle(redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", ">"))
  local reply = redis.call("XAUTOCLAIM", "jobs", "reports", me, 5000, cursor, "COUNT", 1)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
end
