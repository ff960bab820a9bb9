-- 24-reward-mail. alice and bob each run this file.
-- TODO: it works on a good day, for rewards that come after it starts.
local me = sim.name()

local function work()
  local created = redis.pcall("XGROUP", "CREATE", "rewards", "mail", "$")
  if created.err and not created.err:find("^BUSYGROUP") then error(created.err, 0) end
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 10, "BLOCK", 1000, "STREAMS", "rewards", ">")
    for _, entry in ipairs(redis.entries(reply)) do
      redis.call("XACK", "rewards", "mail", entry.id)
      pcall(send_reward, entry.fields)
    end
  end
end

while true do
  local ok, problem = pcall(work)
  if not ok and not problem:find("^CONNECTION") then error(problem, 0) end
  sim.sleep(100)
end
