-- fails: keeps-an-hour. Its hour is 5 ms short.
local me = sim.name()
local function now()
  local t = redis.call("TIME")
  return tonumber(t[1]) * 1000 + tonumber(t[2]) // 1000
end
local function trim()
  redis.call("XTRIM", "jobs", "MINID", now() - 3599995, "ACKED")
end
local function handle(from)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 5000, "STREAMS", "jobs", from))
  for _, entry in ipairs(entries) do
    if entry.fields then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
handle("0")
while true do
  handle(">")
  trim()
end
