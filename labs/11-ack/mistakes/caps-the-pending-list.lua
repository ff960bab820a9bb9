-- fails: keeps-working. Mails that failed stay pending, so after 100 of them it reads no more.
while true do
  while redis.call("XPENDING", "jobs", "mail")[1] >= 100 do
    sim.sleep(1000)
  end
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then redis.call("XACK", "jobs", "mail", entry.id) end
  end
end
