-- List what has been idle for 5 s, then claim it one entry at a time.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  local idle = redis.call("XPENDING", "jobs", "mail", "IDLE", 5000, "-", "+", 10)
  for _, pending in ipairs(redis.pending(idle)) do
    handle(redis.call("XCLAIM", "jobs", "mail", me, 5000, pending.id))
  end
end

-- Not covered: a mail goes out twice if it takes over 5 s, or its sender dies before the XACK
-- (labs 15 and 16), and one that always fails is never given up (lab 17).
-- XPENDING with IDLE may scan the whole pending list, and XCLAIM drops a trimmed entry without a
-- word. For a long list, or a stream that is trimmed, use XAUTOCLAIM (lab 14).
