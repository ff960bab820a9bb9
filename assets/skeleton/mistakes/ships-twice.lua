-- fails: no-effect-twice. An order is shipped when it is read, and again from the history.
while true do
  for _, from in ipairs { "0", ">" } do
    local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "depot", sim.name(),
      "BLOCK", 1000, "STREAMS", "orders", from))
    for _, entry in ipairs(entries) do
      ship(entry.fields)
      if from == "0" then redis.call("XACK", "orders", "depot", entry.id) end
    end
  end
end
