-- fails: nothing-lost. A new name has no history: the entry is pending under the old one.
local me = sim.name() .. "-" .. sim.now()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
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
