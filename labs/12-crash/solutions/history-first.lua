-- Read 0 until it is empty: each XACK takes an entry out of the history, so the next page moves up.
-- It does not cover a worker that never comes back (lab 13), or a mail that always fails (lab 17).
local me = sim.name()

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    if entry.fields then
      send_mail(entry.fields)
    else
      print("lost: trimmed or deleted while it was pending", entry.id)
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  return #entries
end

repeat until work("0") == 0
while true do
  work(">")
end
