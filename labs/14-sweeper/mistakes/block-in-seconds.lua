-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "CLAIM", 5000, "BLOCK", 1, "STREAMS", "jobs", ">"))
end
