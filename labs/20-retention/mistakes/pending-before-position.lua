-- fails: spares-groups. A batch that is read between the two looks shows in neither.
local me = sim.name()

local function trim()
  local id = (redis.call("TIME")[1] - 3600) * 1000 .. "-0"
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    local pending = redis.call("XPENDING", "jobs", group.name)[2]
    if pending and redis.compare(pending, id) < 0 then id = pending end
  end
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if redis.compare(group["last-delivered-id"], id) < 0 then id = group["last-delivered-id"] end
  end
  redis.call("XTRIM", "jobs", "MINID", id)
end

local from, trim_at = "0", 0
while true do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 5000, "STREAMS", "jobs", from))
  if #entries == 0 then from = ">" end
  for _, entry in ipairs(entries) do
    if entry.fields then send_mail(entry.fields) else print("lost to a trim:", entry.id) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  if sim.now() >= trim_at then
    trim()
    trim_at = sim.now() + 10000
  end
end
