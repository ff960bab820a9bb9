-- fails: not-too-soon. It takes the count of its oldest pending entry, which may be another reward.
local me = sim.name()

local function deliveries()
  local oldest = redis.pending(redis.call("XPENDING", "rewards", "mail", "-", "+", 1, me))[1]
  return oldest and oldest.deliveries or 0
end

local function handle(entry)
  if pcall(send_reward, entry.fields, entry.fields.job) then
    redis.call("XACK", "rewards", "mail", entry.id)
  elseif deliveries() >= 5 then
    redis.call("XADD", "rewards:dead", "*", redis.flatten(entry.fields))
    redis.call("XACK", "rewards", "mail", entry.id)
  end
end

local function work()
  local created = redis.pcall("XGROUP", "CREATE", "rewards", "mail", "0")
  if created.err and not created.err:find("^BUSYGROUP") then error(created.err, 0) end
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 1, "BLOCK", 1000, "CLAIM", 5000, "STREAMS", "rewards", ">")
    for _, entry in ipairs(redis.entries(reply)) do handle(entry) end
  end
end

while true do
  local ok, problem = pcall(work)
  if not ok and not problem:find("^CONNECTION") then error(problem, 0) end
  sim.sleep(100)
end
