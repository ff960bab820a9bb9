-- fails: nothing-lost. MAXLEN bounds the stream by dropping mails that nobody has read.
local LIMIT = 20

-- Returns false if memory is full.
local function add(fields)
  local ok, problem = pcall(redis.call, "XADD", "jobs", "MAXLEN", LIMIT, "*",
    redis.flatten(fields))
  if not ok and not problem:find("^OOM") then error(problem, 0) end
  return ok
end

while true do
  local fields = next_job()
  while not add(fields) do sim.sleep(1000) end
end
