-- fails: trims-in-time. One pending entry, however new, keeps it from trimming the older ones.
local me = sim.name()

local function trim()
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if group.pending > 0 then return end
  end
  redis.call("XTRIM", "jobs", "MINID", (redis.call("TIME")[1] - 3600) * 1000 .. "-0", "ACKED")
end

local from = "0"
while true do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 5000, "STREAMS", "jobs", from))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  if #entries == 0 then from = ">" end
  trim()
end
