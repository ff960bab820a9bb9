-- fails: nothing-lost. A hundred pages are many, but only an empty one is the end.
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

for _ = 1, 100 do
  if work("0") == 0 then break end
end
while true do
  work(">")
end
