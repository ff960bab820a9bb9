-- Never hold more than there is time to finish: a wait of 2 s and three mails take at most 8 s.
-- A mail that fails ends the worker, and waits five minutes for a claim: see lab 17 for better.
local me = sim.name()
local cursor = "0"

-- Claims what was released or long abandoned, or else waits for new mail. The cursor is kept, since
-- one XAUTOCLAIM looks at only a part of the pending list.
local function fetch()
  local claimed = redis.call("XAUTOCLAIM", "jobs", "mail", me, 300000, cursor, "COUNT", 3)
  cursor = claimed[1]
  for _, id in ipairs(claimed[3]) do print("lost to a trim:", id) end
  if #claimed[2] > 0 then return redis.entries(claimed) end
  return redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 3, "BLOCK", 2000, "STREAMS", "jobs", ">"))
end

repeat
  local ids = {}
  for i, entry in ipairs(fetch()) do
    send_mail(entry.fields)
    ids[i] = entry.id
  end
  if #ids > 0 then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
until sim.stopping()

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
