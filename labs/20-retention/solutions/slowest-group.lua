-- Before Redis 8.2: work out the oldest ID that any group may still need, and trim up to that.
-- Positions come first: what a group reads after that look lies past the position that was seen.
-- A group that is created or moved back between the look and the trim is not covered.
local me = sim.name()

local function oldest_needed()
  local oldest = (redis.call("TIME")[1] - 3600) * 1000 .. "-0"
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    local position = group["last-delivered-id"]
    local pending = redis.call("XPENDING", "jobs", group.name)[2]
    if redis.compare(position, oldest) < 0 then oldest = position end
    if pending and redis.compare(pending, oldest) < 0 then oldest = pending end
  end
  return oldest
end

local from, trim_at = "0", 0
while true do
  local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", from))[1]
  if entry then
    if entry.fields then send_mail(entry.fields) else print("lost to a trim:", entry.id) end
    redis.call("XACK", "jobs", "mail", entry.id)
  else
    from = ">"
  end
  if sim.now() >= trim_at then
    redis.call("XTRIM", "jobs", "MINID", oldest_needed())
    trim_at = sim.now() + 10000
  end
end
