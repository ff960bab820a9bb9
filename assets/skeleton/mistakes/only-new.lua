-- fails: nothing-lost. After a restart it never looks at what it had.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "depot", sim.name(),
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "orders", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    ship(entry.fields)
    redis.call("XACK", "orders", "depot", entry.id)
  end
end
