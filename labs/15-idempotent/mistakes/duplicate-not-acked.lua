-- fails: pending-drained. A duplicate is done too, and needs its XACK.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if send_mail(entry.fields, entry.fields.job) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
