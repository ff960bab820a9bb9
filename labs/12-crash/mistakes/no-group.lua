-- fails: nothing-lost. alice keeps a position of her own, and the group is never used.
if sim.name() ~= "alice" then return end
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
    last = entry.id
    redis.call("SET", "position", last)
  end
end
