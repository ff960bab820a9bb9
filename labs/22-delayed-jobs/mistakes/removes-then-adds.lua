-- fails: nothing-lost. ZREM picks one winner, who can crash before the XADD.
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
  local id = redis.call("ZRANGEBYSCORE", "delayed", "-inf", sim.now(), "LIMIT", 0, 1)[1]
  if not id then return false end
  local request = redis.entries(redis.call("XRANGE", "requests", id, id))[1]
  if redis.call("ZREM", "delayed", id) == 1 then
    redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
  end
  return true
end

accept(read("0"))
while true do
  accept(read(">"))
  repeat until not move_one()
end
