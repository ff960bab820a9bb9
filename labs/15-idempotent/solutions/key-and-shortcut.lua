-- A set in Redis saves most needless calls. It is only a shortcut: the key is what makes it safe.
local me, cursor = sim.name(), "0-0"

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    local key = "mail:" .. entry.fields.job
    if redis.call("SISMEMBER", "done", key) == 0 then send_mail(entry.fields, key) end
    redis.call("MULTI")
    redis.call("SADD", "done", key)
    redis.call("XACK", "jobs", "mail", entry.id)
    redis.call("EXEC")
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me, "BLOCK", 2000, "STREAMS", "jobs", ">"))
  local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10)
  handle(reply)
  cursor = reply[1]
end
