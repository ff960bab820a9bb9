-- fails: nothing-lost. A read with no COUNT can leave more than ten requests pending.
local me = sim.name()

local function read(from)
  return redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "BLOCK", 1000, "STREAMS", "requests", from))
end

local function accept(requests)
  for _, request in ipairs(requests) do
    redis.call("MULTI")
    redis.call("ZADD", "delayed", request.fields.due, request.id)
    redis.call("XACK", "requests", "scheduler", request.id)
    redis.call("EXEC")
  end
end

-- Returns whether anything was due.
local function move_one()
  redis.call("WATCH", "delayed")
  local id = redis.call("ZRANGEBYSCORE", "delayed", "-inf", sim.now(), "LIMIT", 0, 1)[1]
  if not id then
    redis.call("UNWATCH")
    return false
  end
  local request = redis.entries(redis.call("XRANGE", "requests", id, id))[1]
  redis.call("MULTI")
  redis.call("ZREM", "delayed", id)
  redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
  redis.call("EXEC")
  return true
end

accept(redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
  "COUNT", 10, "STREAMS", "requests", "0")))
while true do
  accept(read(">"))
  repeat until not move_one()
end
