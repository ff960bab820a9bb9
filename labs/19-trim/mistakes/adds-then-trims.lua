-- fails: log-capped. Each crash between the XADD and the XTRIM leaves the log one line longer.
local function handle(entry)
  if entry.fields then
    send_mail(entry.fields)
    redis.call("XADD", "log", "*", "job", entry.fields.job)
    redis.call("XTRIM", "log", "MAXLEN", "~", 10)
    show_length(redis.call("XLEN", "log"))
  else
    report_lost(entry.id)
  end
  redis.call("XACK", "jobs", "mail", entry.id)
end

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    handle(entry)
  end
  return #entries
end

repeat until work("0") == 0
while true do
  work(">")
end
