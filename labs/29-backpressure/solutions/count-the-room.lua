-- Count the room once, and fill it before asking again. That holds only for a lone producer.
-- Not covered: as in lag.lua.
local LIMIT = 20

-- How many entries wait for the group, or at least LIMIT.
local function waiting()
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if group.name == "mail" then
      return #redis.call("XRANGE", "jobs", "(" .. group["last-delivered-id"], "+", "COUNT", LIMIT)
    end
  end
  error("jobs has no group mail")
end

-- Returns false if memory is full.
local function add(fields)
  local ok, problem = pcall(redis.call, "XADD", "jobs", "*", redis.flatten(fields))
  if not ok and not problem:find("^OOM") then error(problem, 0) end
  return ok
end

local room = 0
while true do
  local fields = next_job()
  while room <= 0 do
    room = LIMIT - waiting()
    if room <= 0 then sim.sleep(500) end
  end
  room = room - 1
  while not add(fields) do sim.sleep(1000) end
end
