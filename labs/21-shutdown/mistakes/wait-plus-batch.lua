-- fails: leaves-in-time. A wait of 5 s can end with three mails, which take 6 s more.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 3, "BLOCK", 5000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
