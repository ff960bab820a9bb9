-- fails: spares-groups. Done for one group is not done for the others.
local me = sim.name()

local function handle(from)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 5000, "STREAMS", "jobs", from)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
    redis.call("XDEL", "jobs", entry.id)
  end
end

handle("0")
while true do
  handle(">")
end
