-- fails: keeps-an-hour. Rounding the time up removes an entry up to a second early.
local me = sim.name()

local function trim()
  redis.call("XTRIM", "jobs", "MINID", (redis.call("TIME")[1] + 1 - 3600) * 1000, "ACKED")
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
