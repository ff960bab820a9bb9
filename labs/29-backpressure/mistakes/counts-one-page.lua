-- fails: backlog-bounded. It counts in the first 100 entries, and the newest are beyond them.
local LIMIT = 20

-- How many entries wait for the group, or at least LIMIT.
local function waiting()
  for _, group in ipairs(redis.map(redis.call("XINFO", "GROUPS", "jobs"))) do
    if group.name == "mail" then
      if group.lag then return group.lag end
      local count = 0
      for _, entry in ipairs(redis.entries(redis.call("XRANGE", "jobs", "-", "+", "COUNT", 100))) do
        if redis.compare(entry.id, group["last-delivered-id"]) > 0 then count = count + 1 end
      end
      return count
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
  while not add(fields) do sim.sleep(1000) end
end
