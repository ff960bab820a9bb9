-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me = sim.name()
local from = "0"

while true do
  local requests = redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "COUNT", 10, "BLOCK", 1, "STREAMS", "requests", from))
  if #requests == 0 then from = ">" end
  for _, request in ipairs(requests) do
    redis.call("ZADD", "timers", request.fields.due, request.id)
    redis.call("XACK", "requests", "scheduler", request.id)
  end

  for _, id in ipairs(redis.call("ZRANGE", "timers", 0, sim.now(), "BYSCORE")) do
    local fields = redis.entries(redis.call("XRANGE", "requests", id, id))[1].fields
    redis.call("XADD", "jobs", "IDMP", "scheduler", id, "*", redis.flatten(fields))
    redis.call("ZREM", "timers", id)
  end
end
