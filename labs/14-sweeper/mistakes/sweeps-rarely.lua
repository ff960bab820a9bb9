-- fails: nothing-lost. An entry that is not quite idle at one sweep waits 56 s more for the next.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local swept_at = sim.now()
while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  if sim.now() - swept_at >= 56000 then
    swept_at = sim.now()
    local cursor = "0-0"
    repeat
      local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
      handle(reply)
      cursor = reply[1]
    until cursor == "0-0"
  end
end
