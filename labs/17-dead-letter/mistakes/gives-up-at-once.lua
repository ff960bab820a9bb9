-- fails: not-too-soon. Most failures pass, and deserve another attempt.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if not pcall(send_mail, entry.fields) then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
