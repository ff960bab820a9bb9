-- fails: nothing-lost. DELCONSUMER throws away the rest of the batch.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if sim.stopping() then break end
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
