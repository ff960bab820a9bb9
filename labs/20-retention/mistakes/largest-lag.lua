-- fails: spares-groups. A group with less to do can still hold an older entry.
local me = sim.name()

local function oldest_needed()
  local oldest, slowest = (redis.call("TIME")[1] - 3600) * 1000 .. "-0", nil
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    group.backlog = group.lag + group.pending
    if not slowest or group.backlog > slowest.backlog then slowest = group end
  end
  local needed = redis.call("XPENDING", "jobs", slowest.name)[2] or slowest["last-delivered-id"]
  return redis.compare(needed, oldest) < 0 and needed or oldest
end

local from, trim_at = "0", 0
while true do
  local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", from))[1]
  if entry then
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  else
    from = ">"
  end
  if sim.now() >= trim_at then
    redis.call("XTRIM", "jobs", "MINID", oldest_needed())
    trim_at = sim.now() + 10000
  end
end
