-- fails: attempts-capped. A poison message comes back for ever.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
