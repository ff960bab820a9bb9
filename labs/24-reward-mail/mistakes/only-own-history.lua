-- fails: nothing-lost. It retries its own entries, but alice may never return for hers.
local me = sim.name()

local function insist(...)
  while true do
    local reply = redis.pcall(...)
    local problem = type(reply) == "table" and reply.err
    if not problem or problem:find("^BUSYGROUP") then return reply end
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(200)
  end
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    local number = entry.fields.job
    local is_done = pcall(send_reward, entry.fields, "reward:" .. number)
    if not is_done and insist("HINCRBY", "failures", number, 1) >= 5 then
      insist("XADD", "rewards:dead", "*", "source", entry.id, redis.flatten(entry.fields))
      is_done = true
    end
    if is_done then insist("XACK", "rewards", "mail", entry.id) end
  end
end

insist("XGROUP", "CREATE", "rewards", "mail", "0", "MKSTREAM")
while true do
  handle(insist("XREADGROUP", "GROUP", "mail", me, "STREAMS", "rewards", "0"))
  handle(insist("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 3000, "STREAMS", "rewards", ">"))
end
