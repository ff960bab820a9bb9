-- fails: trims-in-time. While mail keeps coming, no read times out.
local me = sim.name()

local function handle(from)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 1000, "STREAMS", "jobs", from)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return reply
end

handle("0")
while true do
  if not handle(">") then
    local now_ms = redis.call("TIME")[1] * 1000
    redis.call("XTRIM", "jobs", "MINID", now_ms - 3600000, "ACKED")
  end
end
