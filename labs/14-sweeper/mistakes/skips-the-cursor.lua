-- fails: nothing-lost. The cursor is the next entry to look at, not the last one seen.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  local cursor = "0-0"
  repeat
    local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
    handle(reply)
    cursor = "(" .. reply[1]
  until reply[1] == "0-0"
end
