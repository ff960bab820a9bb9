-- fails: nothing-lost. After a long silence it waits for minutes, and nobody sweeps meanwhile.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local wait = 100
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", wait, "STREAMS", "jobs", ">")
  handle(reply)
  handle(redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "COUNT", 1))
  wait = reply and 100 or wait * 2
end
