-- fails: no-effect-twice. A copy that comes on another day gets another key.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields, entry.fields.job .. ":" .. sim.now() // 86400000)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
