-- fails: no-effect-twice. It gives back the mail that it has just sent.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if not sim.stopping() then send_mail(entry.fields) end
    if sim.stopping() then
      redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry.id)
    else
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
