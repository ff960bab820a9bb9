-- fails: history-first. The oldest mails wait for a quiet moment, which a busy day never has.
local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

while true do
  if work(">") == 0 then work("0") end
end
