-- Requests wait in a sorted set, by due time. If the set changes after WATCH, EXEC does nothing.
-- All schedulers WATCH the one set, so more of them add safety but no speed. Each must come back
-- under its name, since nobody claims what it had pending.
local me = sim.name()

-- The error of a command in a transaction, if it had one. EXEC has then run the others anyway.
local function problem_in(reply)
  return type(reply) == "table" and reply.err
end

local function accept(request)
  local due = request.fields and tonumber(request.fields.due)
  redis.call("MULTI")
  if due then
    redis.call("ZADD", "delayed", due, request.id)
  else
    redis.call("XADD", "requests:dead", "*", "source", request.id)
  end
  redis.call("XACK", "requests", "scheduler", request.id)
  local problem = problem_in(redis.call("EXEC")[1])
  if problem then error(request.id .. " was acknowledged, but not stored: " .. problem, 0) end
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
  if request then
    redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
  else -- It was trimmed while it waited.
    redis.call("XADD", "requests:dead", "*", "source", id)
  end
  redis.call("ZREM", "delayed", id)
  local replies = redis.call("EXEC")
  local problem = replies and problem_in(replies[1])
  if problem then
    redis.call("ZADD", "delayed", sim.now(), id)
    error(id .. " could not be moved, and was put back: " .. problem, 0)
  end
  return true
end

local from = "0"
while true do
  local requests = redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "COUNT", 20, "BLOCK", 1000, "STREAMS", "requests", from))
  if #requests == 0 then from = ">" end
  for _, request in ipairs(requests) do accept(request) end
  repeat until not move_one()
end
