-- fails: no-effect-twice. Five seconds are 5000, not 5.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  local idle = redis.call("XPENDING", "jobs", "mail", "IDLE", 5, "-", "+", 10)
  for _, pending in ipairs(redis.pending(idle)) do
    handle(redis.call("XCLAIM", "jobs", "mail", me, 5, pending.id))
  end
end
