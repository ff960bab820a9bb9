-- Since Redis 8.4 one command does both: CLAIM first hands out what has been idle that long.
-- Not covered: a mail goes out twice if it takes over 5 s, or its sender dies before the XACK
-- (labs 15 and 16), and one that always fails is never given up (lab 17).
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

-- CLAIM passes over an entry that was trimmed while pending, which would stay pending for ever.
-- XAUTOCLAIM drops and names such entries, and with this min-idle-time it claims no others.
local cursor = "0-0"
local function report_trimmed()
  local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, math.maxinteger, cursor, "COUNT", 10)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 0, "STREAMS", "jobs", ">"))
  report_trimmed()
end
