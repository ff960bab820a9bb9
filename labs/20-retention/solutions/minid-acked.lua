-- MINID says how old, and ACKED spares whatever any group has not acknowledged. A group that never
-- comes back makes the stream grow for ever: that needs an alarm, and a person to decide.
local me = sim.name()

local function trim()
  local id = (redis.call("TIME")[1] - 3600) * 1000 .. "-0"
  -- Nothing past a group's position can go, but ACKED would walk through all of it to find out.
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if redis.compare(group["last-delivered-id"], id) < 0 then id = group["last-delivered-id"] end
  end
  redis.call("XTRIM", "jobs", "MINID", id, "ACKED")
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
