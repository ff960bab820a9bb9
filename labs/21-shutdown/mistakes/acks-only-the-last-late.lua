-- fails: acknowledged. All of a batch but its last mail is acknowledged before it is sent.
local me = sim.name()

while not sim.stopping() do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 3, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  for i, entry in ipairs(entries) do
    if i < #entries then redis.call("XACK", "jobs", "mail", entry.id) end
    send_mail(entry.fields)
    if i == #entries then redis.call("XACK", "jobs", "mail", entry.id) end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
