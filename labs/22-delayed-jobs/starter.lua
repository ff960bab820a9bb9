-- 22-delayed-jobs. alice and bob each run this file.
local me = sim.name()

local function read(from)
  return redis.entries(redis.call("XREADGROUP", "GROUP", "scheduler", me,
    "BLOCK", 1000, "STREAMS", "requests", from))
end

local function accept(requests)
  for _, request in ipairs(requests) do
    redis.call("MULTI")
    -- TODO: not now, but at tonumber(request.fields.due).
    redis.call("XADD", "jobs", "*", redis.flatten(request.fields))
    redis.call("XACK", "requests", "scheduler", request.id)
    redis.call("EXEC")
  end
end

accept(read("0"))
while true do
  accept(read(">"))
end
