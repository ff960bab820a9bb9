-- fails: nothing-lost. After a crash the mark is there, and the mail is not.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if redis.call("SADD", "done", entry.fields.job) == 1 then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
