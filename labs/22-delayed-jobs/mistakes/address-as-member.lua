-- fails: nothing-lost. A set has each member once, so a second request replaces the first.
local me = sim.name()

local function read(from)
  return redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "BLOCK", 1000, "STREAMS", "requests", from))
end

local function accept(requests)
  for _, request in ipairs(requests) do
    redis.call("MULTI")
    redis.call("ZADD", "delayed", request.fields.due, request.fields.to)
    redis.call("HSET", "request-for", request.fields.to, request.id)
    redis.call("XACK", "requests", "scheduler", request.id)
    redis.call("EXEC")
  end
end

-- Returns whether anything was due.
local function move_one()
  redis.call("WATCH", "delayed")
  local to = redis.call("ZRANGEBYSCORE", "delayed", "-inf", sim.now(), "LIMIT", 0, 1)[1]
  if not to then
    redis.call("UNWATCH")
    return false
  end
  local id = redis.call("HGET", "request-for", to)
  local request = redis.entries(redis.call("XRANGE", "requests", id, id))[1]
  redis.call("MULTI")
  redis.call("ZREM", "delayed", to)
  redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
  redis.call("EXEC")
  return true
end

accept(read("0"))
while true do
  accept(read(">"))
  repeat until not move_one()
end
