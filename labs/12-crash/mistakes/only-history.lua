-- fails: nothing-lost. 0 never returns anything new.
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

while true do
  if work("0") == 0 then sim.sleep(1000) end
end
