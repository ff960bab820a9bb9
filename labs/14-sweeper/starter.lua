-- 14-sweeper. alice and bob each run this file.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 0, "STREAMS", "jobs", ">"))
  -- TODO: this sweep never finds dave's entries, for two reasons.
  handle(redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "COUNT", 10))
end
