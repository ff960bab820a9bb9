-- fails: no-effect-twice. The key is the first entry's ID, and that is forgotten after a year.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local first = "first:" .. entry.fields.job
    redis.call("SET", first, entry.id, "NX", "EX", 365 * 86400)
    send_mail(entry.fields, redis.call("GET", first) or entry.id)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
