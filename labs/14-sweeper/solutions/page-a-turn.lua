-- One page on each turn of the loop. After the last page the cursor is "0-0" again by itself.
-- A page of 10 is safe only while 10 mails take well under 5 s: the last one waits for the rest.
-- Not covered: a mail goes out twice if it takes over 5 s, or its sender dies before the XACK
-- (labs 15 and 16), and one that always fails is never given up (lab 17).
local me, cursor = sim.name(), "0-0"

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
end
