-- fails: nothing-lost. NOACK acknowledges at the moment of reading.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "NOACK", "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then redis.call("XACK", "jobs", "mail", entry.id) end
  end
end
