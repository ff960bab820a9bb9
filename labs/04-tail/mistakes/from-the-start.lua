-- fails: only-new. 0-0 is before the old entries too.
local last = "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last = entry.id
  end
end
