-- fails: only-new. The last entry of the first page need not be the newest.
local old = redis.entries(redis.call("XRANGE", "jobs", "-", "+", "COUNT", 100))
local last = old[1] and old[#old].id or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entry.id
  end
end
