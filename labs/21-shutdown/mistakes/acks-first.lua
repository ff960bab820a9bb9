-- fails: acknowledged. Nothing is pending at the end, but a crash would lose the mail in hand.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if sim.stopping() then
      redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry.id)
    else
      redis.call("XACK", "jobs", "mail", entry.id)
      send_mail(entry.fields)
    end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
