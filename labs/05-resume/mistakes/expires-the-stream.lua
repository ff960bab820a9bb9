-- fails: stream-intact. An expiry removes the entries later, for every reader.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 10000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    redis.call("SET", "position", last)
    redis.call("EXPIRE", "jobs", 7 * 86400)
  end
end
