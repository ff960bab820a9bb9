-- fails: not-too-soon. Two mails for one address use up each other's attempts.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif redis.call("HINCRBY", "failures", entry.fields.to, 1) >= 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
