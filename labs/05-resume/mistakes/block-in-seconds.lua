-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    redis.call("SET", "position", last)
  end
end
