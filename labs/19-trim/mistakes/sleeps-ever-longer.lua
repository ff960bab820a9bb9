-- fails: nothing-lost. Its sleep grows with the silence, until a job waits for over a minute.
local function handle(entry)
  if entry.fields then
    send_mail(entry.fields)
    redis.call("XADD", "log", "MAXLEN", "~", 10, "*", "job", entry.fields.job)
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
local last_job = sim.now()
while true do
  if work(">") > 0 then last_job = sim.now() else sim.sleep((sim.now() - last_job) // 6) end
end
