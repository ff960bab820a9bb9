-- fails: nothing-lost. After five quiet minutes it looks only every 40 s, so a job that comes just
-- as it falls asleep is late. BLOCK costs nothing while it waits, and wakes at once.
local me = sim.name()

local function handle(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

while handle("0") > 0 do end

local empty_reads = 0
while true do
  empty_reads = handle(">") == 0 and empty_reads + 1 or 0
  if empty_reads > 300 then sim.sleep(40000) end
end
