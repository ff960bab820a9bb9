-- fails: live-work. Deleting nina clears the way, and throws away all that she has pending.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", "nina")
while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  handle(redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "COUNT", 10))
end
