-- A mark in Redis saves most needless calls. It is only a shortcut, so it can expire, and the marks
-- do not pile up: the key is what makes it safe.
-- Not covered: a real service forgets a key in time, and a mail can fail (lab 17).
local me, cursor = sim.name(), "0-0"

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    local key = "mail:" .. entry.fields.job
    if redis.call("EXISTS", key) == 0 then
      send_mail(entry.fields, key)
      redis.call("SET", key, 1, "EX", 3600)
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", ">"))
  local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 5)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
end
