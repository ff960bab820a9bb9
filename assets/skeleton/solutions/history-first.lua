-- First the history (0), until it is empty. Then new entries (>).
local me, from = sim.name(), "0"

while true do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "depot", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "orders", from))
  if #entries == 0 then from = ">" end
  for _, entry in ipairs(entries) do
    if entry.fields then
      ship(entry.fields)
    else
      print("lost: trimmed or deleted while it was pending", entry.id)
    end
    redis.call("XACK", "orders", "depot", entry.id)
  end
end
