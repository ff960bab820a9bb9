-- Repeat each command until it is answered, sweep with XAUTOCLAIM, and count attempts in a hash.
-- An attempt is counted before it is made, so a reward that kills its worker runs out of attempts,
-- and the rest of its batch keep theirs. Batches are small, to be done well within the idle time.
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

local function finish(id)
  insist("XACK", "rewards", "mail", id)
  insist("HDEL", "attempts", id) -- A crash just before this leaves one stray field.
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    if insist("HINCRBY", "attempts", entry.id, 1) > 5 then
      insist("XADD", "rewards:dead", "*", "source", entry.id, redis.flatten(entry.fields))
      finish(entry.id)
    elseif pcall(send_reward, entry.fields, entry.fields.job) then
      finish(entry.id)
    end
  end
end

insist("XGROUP", "CREATE", "rewards", "mail", "0", "MKSTREAM")
local cursor = "0"
while true do
  local claimed = insist("XAUTOCLAIM", "rewards", "mail", me, 5000, cursor, "COUNT", 10)
  cursor = claimed[1]
  for _, id in ipairs(claimed[3]) do -- These were trimmed while pending: only the ID is left.
    insist("XADD", "rewards:dead", "*", "source", id)
    finish(id)
  end
  handle(claimed)
  handle(insist("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 3000, "STREAMS", "rewards", ">"))
end
