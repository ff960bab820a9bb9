-- Look at the count before trying, which also stops a job that crashes its workers. With COUNT 1,
-- such a job uses up no other job's deliveries.
-- Not covered: in a long outage every mail is given up, and jobs:dead needs someone to read it.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.deliveries >= 3 then
      redis.call("XADD", "jobs:dead", "*", redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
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
