-- Save the position after each mail, so a crash repeats one at most.
-- It does not cover a second reader on the same key, or a stream trimmed past the position.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    redis.call("SET", "position", last)
  end
end
