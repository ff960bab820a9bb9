-- fails: no-effect-twice. A mail that went out stays pending, so it is claimed and sent again.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.deliveries >= 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    else
      pcall(send_mail, entry.fields)
    end
  end
end
