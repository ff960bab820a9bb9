-- fails: no-effect-twice. Moving the group back also repeats what was acknowledged.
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

redis.call("XGROUP", "SETID", "jobs", "mail", "0")
while true do
  work(">")
end
