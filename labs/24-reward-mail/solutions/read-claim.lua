-- Whatever goes wrong, the entry stays pending and comes round again after 5 s. The key makes that
-- harmless, and the delivery count puts an end to it. One entry is read at a time, so that a
-- delivery is an attempt: in a batch, a reward that kills its worker would use up the others' too.
-- This is for a stream whose pending entries are never trimmed, as with ACKED in lab 20: CLAIM
-- would leave those pending for ever. sweeper.lua gives them a dead letter.
local me = sim.name()

local function handle(entry)
  if entry.deliveries >= 5 then
    redis.call("XADD", "rewards:dead", "*", redis.flatten(entry.fields))
  elseif not pcall(send_reward, entry.fields, entry.fields.job) then
    return
  end
  redis.call("XACK", "rewards", "mail", entry.id)
end

local function work()
  local created = redis.pcall("XGROUP", "CREATE", "rewards", "mail", "0", "MKSTREAM")
  if created.err and not created.err:find("^BUSYGROUP") then error(created.err, 0) end
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 1, "BLOCK", 5000, "CLAIM", 5000, "STREAMS", "rewards", ">")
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
