-- fails: spares-groups. A group still needs what it has read but not acknowledged.
local me = sim.name()

local function oldest_needed()
  local oldest = (redis.call("TIME")[1] - 3600) * 1000 .. "-0"
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    local needed = group["last-delivered-id"]
    if redis.compare(needed, oldest) < 0 then oldest = needed end
  end
  return oldest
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
