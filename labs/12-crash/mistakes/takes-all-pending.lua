-- fails: no-effect-twice. Some of what is pending is in the other worker's hands.
local me = sim.name()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

redis.call("XAUTOCLAIM", "jobs", "mail", me, 0, "0", "JUSTID")
repeat until work("0") == 0
while true do
  work(">")
end
