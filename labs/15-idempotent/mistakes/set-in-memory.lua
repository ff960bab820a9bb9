-- fails: no-effect-twice. The other worker cannot see the table, and a crash empties it.
local done = {}

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if not done[entry.fields.job] then
      send_mail(entry.fields)
      done[entry.fields.job] = true
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
