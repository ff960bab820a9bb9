-- fails: acknowledged. NOACK leaves nothing to give back, and nothing to recover after a crash.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "NOACK", "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
