-- 08-delivery. Every worker runs this file, and is told its role: "mail" or "audit".
local role = ...
local me = sim.name()

-- TODO: which group should this worker join, and where should that group start?
local group = "workers"
redis.pcall("XGROUP", "CREATE", "jobs", group, "$") -- pcall: another worker may have been first

while true do
  local reply = redis.call("XREADGROUP", "GROUP", group, me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if role == "mail" then
      send_mail(entry.fields)
    else
      write_audit(entry.fields)
    end
    redis.call("XACK", "jobs", group, entry.id)
  end
end
