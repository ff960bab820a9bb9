-- fails: no-effect-twice. A copy that comes on another day gets another key.
local me = sim.name()

local function handle(entry)
  if entry.deliveries >= 5 then
    redis.call("XADD", "rewards:dead", "*", redis.flatten(entry.fields))
  elseif not pcall(send_reward, entry.fields, entry.fields.job .. sim.now() // 86400000) then
    return
  end
  redis.call("XACK", "rewards", "mail", entry.id)
end

local function work()
  local created = redis.pcall("XGROUP", "CREATE", "rewards", "mail", "0")
  if created.err and not created.err:find("^BUSYGROUP") then error(created.err, 0) end
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 10, "BLOCK", 5000, "CLAIM", 5000, "STREAMS", "rewards", ">")
    for _, entry in ipairs(redis.entries(reply)) do
      handle(entry)
    end
  end
end

while true do
  local ok, problem = pcall(work)
  if not ok and not problem:find("^CONNECTION") then error(problem, 0) end
  sim.sleep(100)
end
