-- Turn "now" into a real ID once, and from then on read from the last ID seen.
-- The position is only in memory, so a restart skips what came meanwhile: lab 05 saves it.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last = newest and newest.id or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entry.id
  end
end
