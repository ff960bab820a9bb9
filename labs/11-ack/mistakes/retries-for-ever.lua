-- fails: keeps-working. A mail that always fails holds up all the others.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    while not pcall(send_mail, entry.fields) do sim.sleep(1000) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
