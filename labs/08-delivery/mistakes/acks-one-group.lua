-- fails: pending-drained. Each group has a pending list of its own, and needs its own XACK.
local role = ...
local group = role
local work = role == "mail" and send_mail or write_audit

redis.pcall("XGROUP", "CREATE", "jobs", group, "0")
while true do
  local reply = redis.call("XREADGROUP", "GROUP", group, sim.name(),
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    work(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
