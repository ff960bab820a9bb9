-- fails: history-first. After a hundred pages, the rest of the history waits for a quiet moment.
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
  if work(">") == 0 then work("0") end
end
