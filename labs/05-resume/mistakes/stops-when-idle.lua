-- fails: nothing-lost. A read that times out does not mean that no more jobs will come.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 10000, "STREAMS", "jobs", last)
  if not reply then break end
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    redis.call("SET", "position", last)
  end
end
