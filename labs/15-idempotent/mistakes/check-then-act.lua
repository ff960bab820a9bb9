-- fails: no-effect-twice. A crash or a pause fits between the check and the mark.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if redis.call("SISMEMBER", "done", entry.fields.job) == 0 then
      send_mail(entry.fields)
      redis.call("SADD", "done", entry.fields.job)
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
