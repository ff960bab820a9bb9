-- fails: no-effect-twice. The entry that it has read goes idle while a slow XCLAIM is on its way.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  local replies = { redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">") }
  local idle = redis.call("XPENDING", "jobs", "mail", "IDLE", 5000, "-", "+", 10)
  for _, pending in ipairs(redis.pending(idle)) do
    replies[#replies + 1] = redis.call("XCLAIM", "jobs", "mail", me, 5000, pending.id)
  end
  for _, reply in ipairs(replies) do handle(reply) end
end
