-- fails: nothing-lost. It takes "0-0" for the end of sweeping, and a worker can die later.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local cursor = "0-0"
while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 3000, "STREAMS", "jobs", ">"))
  if cursor then
    local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
    handle(reply)
    cursor = reply[1] ~= "0-0" and reply[1]
  end
end
