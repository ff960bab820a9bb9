-- fails: no-effect-twice. It goes on from the first entry of a reply, not the last.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last = newest and newest.id or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entries[1].id
  end
end
