-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "CLAIM", 5000, "BLOCK", 1, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACKDEL", "jobs", "mail", "IDS", 1, entry.id)
  end
end
