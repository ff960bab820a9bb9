-- 21-shutdown. Every worker runs this file, each under a name that is never used again.
local me = sim.name()

-- TODO: leave when sim.stopping() is true, with no mail and no name left behind.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
