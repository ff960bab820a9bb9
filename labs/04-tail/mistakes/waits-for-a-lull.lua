-- fails: nothing-lost. It saves entries up for a quiet second. On a busy day there is none.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last, held = newest and newest.id or "0-0", {}

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    held[#held + 1], last = entry, entry.id
  end
  if not reply then
    for _, entry in ipairs(held) do
      show(entry.fields)
    end
    held = {}
  end
end
