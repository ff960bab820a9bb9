-- Give up right after the third failure, when the reason is at hand. A job that crashes its workers
-- never gets that far, so it is given up when it comes a fourth time.
-- Not covered: in a long outage every mail is given up, and jobs:dead needs someone to read it.
local me, cursor = sim.name(), "0-0"

-- The copy comes first: if it fails, or the worker dies, the original is still pending.
local function give_up(entry, reason)
  redis.call("XADD", "jobs:dead", "*", "error", reason, redis.flatten(entry.fields))
  redis.call("XACK", "jobs", "mail", entry.id)
end

local function handle(reply)
  local entry = redis.entries(reply)[1]
  if not entry then return end
  local mine = redis.pending(redis.call("XPENDING", "jobs", "mail", entry.id, entry.id, 1, me))[1]
  if not mine then return end
  if mine.deliveries > 3 then return give_up(entry, "its worker did not finish") end

  local ok, problem = pcall(send_mail, entry.fields)
  if ok then
    redis.call("XACK", "jobs", "mail", entry.id)
  elseif mine.deliveries == 3 then
    give_up(entry, problem)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", cursor == "0-0" and 1000 or 10, "STREAMS", "jobs", ">"))
  local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 1)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
end
