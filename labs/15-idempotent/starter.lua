-- 15-idempotent. alice and bob each run this file.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    -- TODO: this job may have been here before.
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
