-- fails: pending-drained. Without XACK every entry stays pending, so ACKED spares them all.
local me = sim.name()

local function handle(from)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 5000, "STREAMS", "jobs", from)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then send_mail(entry.fields) end
  end
end

handle("0")
while true do
  handle(">")
  local now_ms = redis.call("TIME")[1] * 1000
  redis.call("XTRIM", "jobs", "MINID", now_ms - 3600000, "ACKED")
end
