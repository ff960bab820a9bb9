-- fails: no-effect-twice. A worker can die between the mail and the mark. Then the lock expires,
-- and a copy of the job comes with another key.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local job = entry.fields.job
    if redis.call("SET", "lock:" .. job, 1, "NX", "PX", 10000) then
      if redis.call("SISMEMBER", "done", job) == 0 then
        send_mail(entry.fields, entry.id)
        redis.call("SADD", "done", job)
      end
      redis.call("XACK", "jobs", "mail", entry.id)
      redis.call("DEL", "lock:" .. job)
    end
  end
end
