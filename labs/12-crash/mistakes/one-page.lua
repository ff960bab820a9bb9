-- fails: nothing-lost. A history can be longer than one page.
local me = sim.name()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

work("0")
while true do
  work(">")
end
