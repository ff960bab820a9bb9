-- An outbox: a lost message becomes a repeated one, which a key makes harmless.
--   streamlab view labs/demos/outbox.lua

redis.call("XGROUP", "CREATE", "orders", "depot", "$", "MKSTREAM")
sim.spawn("depot", function()
  local is_shipped = {}
  while true do
    local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "depot", "depot",
      "COUNT", 1, "BLOCK", 0, "STREAMS", "orders", ">"))[1]
    local key = entry.fields.key
    print(sim.say(is_shipped[key] and "the depot skips a repeat of {key}"
      or "the depot ships {key}", entry.fields))
    is_shipped[key] = true
    redis.call("XACK", "orders", "depot", entry.id)
  end
end)

sim.spawn("shop", function()
  print(sim.say("the database has order-1"))
  sim.sleep(500)
  redis.call("XADD", "orders", "*", "key", "order-1")
end)
sim.sleep(250)
sim.crash("shop")
sim.note("The shop died between its commit and its XADD. Nothing says that an entry is owed.")

sim.sleep(1000)
print(sim.say("the database has order-2, and its row in the outbox"))
sim.spawn("relay", function()
  redis.call("XADD", "orders", "*", "key", "order-2")
  sim.sleep(500)
  print(sim.say("the relay marks the row of order-2"))
end)
sim.sleep(250)
sim.crash("relay")
sim.note("The relay died before it marked the row, so the row is still there when it comes back.")
sim.sleep(1000)
sim.restart("relay")
sim.sleep(1000)
