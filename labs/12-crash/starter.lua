-- 12-crash. alice and bob each run this file, and run it again from the top after a crash.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

-- TODO: finish what this worker had been given before it crashed.

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">"))
end
