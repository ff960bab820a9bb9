-- fails: nothing-lost. It looks for abandoned entries once, and a worker can die later.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local started, has_looked = sim.now(), false
while true do
  handle(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  if not has_looked and sim.now() - started > 15000 then
    has_looked = true
    handle(redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0"))
  end
end
