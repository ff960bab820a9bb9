-- Clearing away two dead consumers: one loses its mail, and one has it claimed first.
--   streamlab view labs/demos/on-call.lua

redis.call("XGROUP", "CREATE", "mails", "senders", "$", "MKSTREAM")
local ids = {}
for n, name in ipairs { "pod-1", "pod-2" } do
  ids[n] = redis.call("XADD", "mails", "*", "mail", n)
  redis.call("XREADGROUP", "GROUP", "senders", name, "STREAMS", "mails", ">")
  sim.sleep(500)
end
sim.sleep(5000)
for _, consumer in ipairs(redis.map(redis.call("XINFO", "CONSUMERS", "mails", "senders"))) do
  print(sim.say("{name}: idle {idle} ms, pending {pending}", consumer))
end

local function delete(consumer)
  local count = redis.call("XGROUP", "DELCONSUMER", "mails", "senders", consumer)
  print(sim.say("dropped with {consumer}: {count}", { consumer = consumer, count = count }))
end

sim.note("DELCONSUMER answers with the number of pending entries that it has dropped.")
delete("pod-1")
sim.sleep(1000)

sim.note("Claim first, and there is nothing to drop.")
redis.call("XCLAIM", "mails", "senders", "pod-3", 5000, ids[2])
sim.sleep(1000)
delete("pod-2")
