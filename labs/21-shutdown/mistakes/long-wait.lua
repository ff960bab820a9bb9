-- fails: leaves-in-time. A job can come at the end of the wait, and its mail takes 2 s more.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 9000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
