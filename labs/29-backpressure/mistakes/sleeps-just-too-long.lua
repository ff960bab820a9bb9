-- fails: nothing-lost. Its pause has no limit, and the worker may be back just as it begins.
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
  local pause = 220
  while waiting() >= LIMIT do
    sim.sleep(pause)
    pause = pause * 3
  end
  while not add(fields) do sim.sleep(1000) end
end
