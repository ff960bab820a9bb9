-- fails: no-effect-twice. XCLAIM may give only some of the IDs, and it sends them all.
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
  local ids = {}
  for n, pending in ipairs(redis.pending(idle)) do
    ids[n] = pending.id
  end
  if ids[1] and redis.call("XCLAIM", "jobs", "mail", me, 5000, table.unpack(ids))[1] then
    for _, id in ipairs(ids) do
      handle(redis.call("XRANGE", "jobs", id, id))
    end
  end
end
