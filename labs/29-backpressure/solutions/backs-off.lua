-- Back off after OOM, up to a limit, so that no sleep outlasts the full memory by much.
-- Not covered: as in lag.lua.
local LIMIT = 20

-- How many entries wait for the group, or at least LIMIT.
local function waiting()
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if group.name == "mail" then
      return group.lag
        or #redis.call("XRANGE", "jobs", "(" .. group["last-delivered-id"], "+", "COUNT", LIMIT)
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

while true do
  local fields = next_job()
  while waiting() >= LIMIT do sim.sleep(250) end
  local pause = 150
  while not add(fields) do
    sim.sleep(pause)
    pause = math.min(pause * 3, 10000)
  end
end
