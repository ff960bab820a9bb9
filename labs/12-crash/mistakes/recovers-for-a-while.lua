-- fails: history-first. A long history of slow mails takes more than three minutes.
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

local enough = sim.now() + 3 * 60000
repeat until work("0") == 0 or sim.now() > enough
while true do
  work(">")
end
