-- fails: few-repeats. After a long outage the saved position is gone.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    redis.call("SET", "position", last, "EX", 3600)
  end
end
