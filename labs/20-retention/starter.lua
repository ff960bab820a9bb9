-- 20-retention. alice runs this file.
local me = sim.name()

local function handle(from)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "BLOCK", 5000, "STREAMS", "jobs", from)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then send_mail(entry.fields) end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

handle("0")
while true do
  handle(">")

  -- TODO: remove what is over an hour old, unless a group still needs it.
end
