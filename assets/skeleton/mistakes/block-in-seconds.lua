-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me, from = sim.name(), "0"

while true do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "depot", me,
    "COUNT", 1, "BLOCK", 1, "STREAMS", "orders", from))
  if #entries == 0 then from = ">" end
  for _, entry in ipairs(entries) do
    ship(entry.fields)
    redis.call("XACK", "orders", "depot", entry.id)
  end
end
