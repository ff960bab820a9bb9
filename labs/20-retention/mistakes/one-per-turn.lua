-- fails: trims-in-time. On a quiet day, one entry a turn is one in five seconds.
local me = sim.name()

local function handle(from)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 5000, "STREAMS", "jobs", from)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

handle("0")
while true do
  handle(">")
  local now_ms = redis.call("TIME")[1] * 1000
  local old = redis.entries(redis.call("XRANGE", "jobs", "-", now_ms - 3600001, "COUNT", 1))[1]
  if old then redis.call("XDELEX", "jobs", "ACKED", "IDS", 1, old.id) end
end
