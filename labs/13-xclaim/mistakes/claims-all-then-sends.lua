-- fails: no-effect-twice. While a later XCLAIM is on its way, the first entry goes idle again.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  local idle = redis.call("XPENDING", "jobs", "mail", "IDLE", 5000, "-", "+", 10)
  local replies = {}
  for n, pending in ipairs(redis.pending(idle)) do
    replies[n] = redis.call("XCLAIM", "jobs", "mail", me, 5000, pending.id)
  end
  for _, reply in ipairs(replies) do
    handle(reply)
  end
end
