-- fails: nothing-lost. A first read that times out brings no ID, so $ is used again.
local last = "$"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entry.id
  end
end
