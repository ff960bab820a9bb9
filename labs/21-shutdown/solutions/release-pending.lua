-- Stop where you are, then ask Redis what is still yours. XAUTOCLAIM picks up what others released.
-- A mail that fails ends the worker, and waits five minutes for a claim: see lab 17 for better.
local me = sim.name()
local cursor = "0"

-- Claims what was released or long abandoned, or else waits for new mail. The cursor is kept, since
-- one XAUTOCLAIM looks at only a part of the pending list.
local function fetch()
  local claimed = redis.call("XAUTOCLAIM", "jobs", "mail", me, 300000, cursor, "COUNT", 10)
  cursor = claimed[1]
  for _, id in ipairs(claimed[3]) do print("lost to a trim:", id) end
  if #claimed[2] > 0 then return redis.entries(claimed) end
  return redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">"))
end

while not sim.stopping() do
  for _, entry in ipairs(fetch()) do
    if sim.stopping() then break end
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

repeat
  local mine = redis.pending(redis.call("XPENDING", "jobs", "mail", "-", "+", 10, me))
  for _, pending in ipairs(mine) do
    redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, pending.id)
  end
until #mine == 0
redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
