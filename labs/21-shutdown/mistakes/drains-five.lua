-- fails: leaves-in-time. Five mails can take all of the 10 s, and the commands take time too.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 5, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
