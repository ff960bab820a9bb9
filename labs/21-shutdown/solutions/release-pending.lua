-- Stop where you are, then ask Redis what is still yours. XAUTOCLAIM picks up what others released.
local me = sim.name()

local function fetch()
  local claimed = redis.entries(redis.call("XAUTOCLAIM", "jobs", "mail", me, 300000, "0"))
  if #claimed > 0 then return claimed end
  return redis.entries(
    redis.call("XREADGROUP", "GROUP", "mail", me, "BLOCK", 5000, "STREAMS", "jobs", ">"))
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
