-- fails: not-too-soon. It takes the count of its oldest pending entry, which may be another job.
local me = sim.name()

local function deliveries()
  return redis.pending(redis.call("XPENDING", "jobs", "mail", "-", "+", 1, me))[1].deliveries
end

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif deliveries() >= 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
