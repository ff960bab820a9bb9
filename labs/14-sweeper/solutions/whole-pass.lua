-- Every 2 s, one whole pass over the pending list. A pass after every read would scan the list once
-- for each job. New jobs wait during a pass, so a very long list is better swept a page a turn.
-- A page of 10 is safe only while 10 mails take well under 5 s: the last one waits for the rest.
-- Not covered: a mail goes out twice if it takes over 5 s, or its sender dies before the XACK
-- (labs 15 and 16), and one that always fails is never given up (lab 17).
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local function sweep()
  local cursor = "0-0"
  repeat
    local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
    cursor = reply[1]
    for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
    handle(reply)
  until cursor == "0-0"
end

local next_pass = 0
while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", ">"))
  if sim.now() >= next_pass then
    sweep()
    next_pass = sim.now() + 2000
  end
end
