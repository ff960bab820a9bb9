-- fails: not-early. An entry with an ID in the future can be read at once.
local me = sim.name()

local function read(from)
  return redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "BLOCK", 1000, "STREAMS", "requests", from))
end

local function accept(requests)
  for _, request in ipairs(requests) do
    redis.call("MULTI")
    redis.call("XADD", "jobs", request.fields.due .. "-*", redis.flatten(request.fields))
    redis.call("XACK", "requests", "scheduler", request.id)
    redis.call("EXEC")
  end
end

accept(read("0"))
while true do
  accept(read(">"))
end
