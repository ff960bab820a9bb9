-- fails: nothing-lost. A crash between the SET and the mail skips that mail.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    last = entry.id
    redis.call("SET", "position", last)
    send_mail(entry.fields)
  end
end
