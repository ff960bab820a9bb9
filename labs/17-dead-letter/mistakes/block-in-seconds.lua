-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.deliveries >= 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
