-- The job's own name is the key: every delivery and every copy has the same one.
-- Not covered: a real service forgets a key in time, and a mail can fail (lab 17).
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields, entry.fields.job)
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
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  report_trimmed()
end
