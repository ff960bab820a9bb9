-- fails: nothing-lost. Redis has forgotten the job before the mail goes out.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    redis.call("XACK", "jobs", "mail", entry.id)
    pcall(send_mail, entry.fields)
  end
end
