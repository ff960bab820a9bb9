-- fails: keeps-working. After five failures in a row it stops for good, though the next might work.
local failures = 0

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(send_mail, entry.fields) then
      failures = 0
      redis.call("XACK", "jobs", "mail", entry.id)
    else
      failures = failures + 1
      if failures == 5 then return end
    end
  end
end
