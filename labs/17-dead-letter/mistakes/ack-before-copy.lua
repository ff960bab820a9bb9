-- fails: nothing-lost. After a crash between the two, the job is nowhere.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.deliveries >= 3 then
      redis.call("XACK", "jobs", "mail", entry.id)
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
    elseif pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
