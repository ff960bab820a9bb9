-- Never hold more than there is time to finish: a wait of 2 s and three mails take at most 8 s.
local me = sim.name()

repeat
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 3, "BLOCK", 2000, "STREAMS", "jobs", ">")
  local ids = {}
  for i, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    ids[i] = entry.id
  end
  if #ids > 0 then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
until sim.stopping()

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
