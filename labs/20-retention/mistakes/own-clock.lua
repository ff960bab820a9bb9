-- fails: keeps-an-hour. IDs come from the server's clock, which is not the worker's.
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
  local now_ms = sim.now()
  redis.call("XTRIM", "jobs", "MINID", now_ms - 3600000, "ACKED")
end
