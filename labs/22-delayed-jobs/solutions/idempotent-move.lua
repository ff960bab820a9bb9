-- No transactions: every step can be repeated, since IDMP lets each request into `jobs` only once,
-- and a step that fails stops the scheduler before anything is forgotten. That holds while a repeat
-- comes within the 100 s and the 100 messages that Redis remembers. Each scheduler must come back
-- under its name, since nobody claims what it had pending.
local me = sim.name()
local PAGE = 20

local function give_up(id)
  redis.call("XADD", "requests:dead", "*", "source", id)
end

-- Returns whether more may be due.
local function move_page()
  local ids = redis.call("ZRANGE", "timers", "-inf", sim.now(), "BYSCORE", "LIMIT", 0, PAGE)
  for _, id in ipairs(ids) do
    local request = redis.entries(redis.call("XRANGE", "requests", id, id))[1]
    if request then
      redis.call("XADD", "jobs", "IDMP", "scheduler", id, "*", redis.flatten(request.fields))
    else -- It was trimmed while it waited.
      give_up(id)
    end
    redis.call("ZREM", "timers", id)
  end
  return #ids == PAGE
end

local from = "0"
while true do
  local requests = redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "COUNT", 10, "BLOCK", 2000, "STREAMS", "requests", from))
  if #requests == 0 then from = ">" end
  for _, request in ipairs(requests) do
    local due = request.fields and tonumber(request.fields.due)
    if due then redis.call("ZADD", "timers", due, request.id) else give_up(request.id) end
    redis.call("XACK", "requests", "scheduler", request.id)
  end
  repeat until not move_page()
end
