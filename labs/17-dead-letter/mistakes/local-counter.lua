-- fails: attempts-capped. Each worker counts for itself, and a crash sets it back to 0.
local attempts = {}

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    attempts[entry.id] = (attempts[entry.id] or 0) + 1
    if attempts[entry.id] > 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
