-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me = sim.name()

repeat
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 3, "BLOCK", 1, "STREAMS", "jobs", ">")
  local ids = {}
  for i, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    ids[i] = entry.id
  end
  if #ids > 0 then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
until sim.stopping()

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
