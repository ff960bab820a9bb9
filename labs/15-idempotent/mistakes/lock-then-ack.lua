-- fails: nothing-lost. The worker that finds the lock taken acknowledges, and its holder may die.
local me = sim.name()

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local lock = "lock:" .. entry.fields.job
    local is_mine = redis.call("SET", lock, me, "NX", "PX", 3000)
    if is_mine then send_mail(entry.fields, entry.fields.job) end
    redis.call("XACK", "jobs", "mail", entry.id)
    if is_mine then redis.call("DEL", lock) end
  end
end
