-- fails: nothing-lost. It acknowledges whether the mail went out or not.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    pcall(send_mail, entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
