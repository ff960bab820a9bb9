-- fails: few-repeats. A restart forgets the position, and begins again.
local last = "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
  end
end
