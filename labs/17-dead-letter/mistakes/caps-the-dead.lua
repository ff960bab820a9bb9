-- fails: nothing-lost. A cap on jobs:dead throws away letters that nobody has looked at.
local me = sim.name()

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local is_spent = entry.deliveries >= 3
    if is_spent then
      redis.call("XADD", "jobs:dead", "MAXLEN", 2, "*", redis.flatten(entry.fields))
    end
    if is_spent or pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
