-- fails: nothing-lost. > never returns what the worker was given before its crash.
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
  work(">")
end
