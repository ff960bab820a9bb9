-- fails: nothing-lost. MAXLEN does not ask whether every group has read what it removes.
local role = ...
local work = role == "mail" and send_mail or write_audit
redis.pcall("XGROUP", "CREATE", "jobs", role, "0")

while true do
  local reply = redis.call("XREADGROUP", "GROUP", role, sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    work(entry.fields)
    redis.call("XACK", "jobs", role, entry.id)
  end
  if reply then redis.call("XTRIM", "jobs", "MAXLEN", 100) end
end
