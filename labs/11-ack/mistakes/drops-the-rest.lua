-- fails: keeps-working. After one failure it skips the rest of the batch.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if not pcall(send_mail, entry.fields) then break end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
