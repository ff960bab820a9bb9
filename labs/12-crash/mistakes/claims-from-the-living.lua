-- fails: no-effect-twice. With a few slow mails in it, a page takes a live worker over 10 s.
local me = sim.name()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "CLAIM", 10000, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

repeat until work("0") == 0
while true do
  work(">")
end
