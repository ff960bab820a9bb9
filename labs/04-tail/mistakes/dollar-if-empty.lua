-- fails: nothing-lost. On an empty stream it falls back on $, again and again.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last = newest and newest.id or "$"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entry.id
  end
end
