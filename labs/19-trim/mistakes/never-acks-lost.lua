-- fails: pending-drained. An entry with no body stays pending until it is acknowledged.
local function handle(entry)
  if entry.fields then
    send_mail(entry.fields)
    redis.call("XADD", "log", "MAXLEN", "~", 10, "*", "job", entry.fields.job)
    show_length(redis.call("XLEN", "log"))
    redis.call("XACK", "jobs", "mail", entry.id)
  else
    report_lost(entry.id)
  end
end

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    handle(entry)
  end
  return entries[#entries]
end

local last = { id = "0" }
while last do
  last = work(last.id)
end
while true do
  work(">")
end
