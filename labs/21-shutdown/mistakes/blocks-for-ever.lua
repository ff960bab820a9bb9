-- fails: leaves-in-time. A request to stop does not wake a blocked read.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 0, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if sim.stopping() then
      redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry.id)
    else
      send_mail(entry.fields)
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
