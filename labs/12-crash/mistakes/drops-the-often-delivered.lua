-- fails: nothing-lost. Each restart is one more delivery, and says nothing against the mail.
local me = sim.name()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    local pending = redis.pending(redis.call("XPENDING", "jobs", "mail", entry.id, entry.id, 1))[1]
    if pending.deliveries <= 10 then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

repeat until work("0") == 0
while true do
  work(">")
end
