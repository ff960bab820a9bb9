-- fails: attempts-capped. A claim with JUSTID is not counted, so the count stays at 1.
local me = sim.name()

local function deliveries(id)
  local pending = redis.pending(redis.call("XPENDING", "jobs", "mail", id, id, 1))[1]
  return pending and pending.deliveries or 0
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    local ok, problem = pcall(send_mail, entry.fields)
    if ok then
      redis.call("XACK", "jobs", "mail", entry.id)
    elseif deliveries(entry.id) >= 3 then
      redis.call("MULTI")
      redis.call("XADD", "jobs:dead", "*", "error", problem, redis.flatten(entry.fields))
      redis.call("XACK", "jobs", "mail", entry.id)
      redis.call("EXEC")
    end
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  for _, id in ipairs(redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "JUSTID")[2]) do
    handle(redis.call("XRANGE", "jobs", id, id))
  end
end
