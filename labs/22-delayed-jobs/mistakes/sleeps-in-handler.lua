-- fails: not-late. While it sleeps for one request, one that is due sooner waits.
local me = sim.name()

local function read(from)
  return redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "BLOCK", 1000, "STREAMS", "requests", from))
end

local function accept(requests)
  for _, request in ipairs(requests) do
    sim.sleep(math.max(0, request.fields.due - sim.now()))
    redis.call("MULTI")
    redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
    redis.call("XACK", "requests", "scheduler", request.id)
    redis.call("EXEC")
  end
end

accept(read("0"))
while true do
  accept(read(">"))
end
