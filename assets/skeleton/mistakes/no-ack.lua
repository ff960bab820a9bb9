-- fails: pending-drained. It never acknowledges.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "depot", sim.name(),
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "orders", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    ship(entry.fields)
  end
end
