-- fails: acknowledged. A consumer that had nothing pending can be handed a mail a moment later.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "CLAIM", 300000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

for _, consumer in ipairs(redis.map(redis.call("XINFO", "CONSUMERS", "jobs", "mail"))) do
  if consumer.pending == 0 then
    redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", consumer.name)
  end
end
