-- fails: few-repeats. With no COUNT, one reply is the whole backlog, all done before the save.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
  end
  if reply then redis.call("SET", "position", last) end
end
