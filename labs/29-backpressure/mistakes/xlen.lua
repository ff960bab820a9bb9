-- fails: nothing-lost. XLEN counts finished entries too, so it never comes down.
local LIMIT = 20

-- Returns false if memory is full.
local function add(fields)
  local ok, problem = pcall(redis.call, "XADD", "jobs", "*", redis.flatten(fields))
  if not ok and not problem:find("^OOM") then error(problem, 0) end
  return ok
end

while true do
  local fields = next_job()
  while redis.call("XLEN", "jobs") >= LIMIT do sim.sleep(250) end
  while not add(fields) do sim.sleep(1000) end
end
