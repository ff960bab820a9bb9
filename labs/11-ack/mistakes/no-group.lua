-- fails: nothing-lost. XREAD leaves nothing pending, so the operator never hears of a failed mail.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    pcall(send_mail, entry.fields)
    last = entry.id
    redis.call("SET", "position", last)
  end
end
