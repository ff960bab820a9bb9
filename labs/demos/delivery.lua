-- Delivery: a group shares the entries among its consumers, and every group gets them all.
--   streamlab view labs/demos/delivery.lua

local function worker(group, work_ms)
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", group, sim.name(),
      "COUNT", 1, "BLOCK", 0, "STREAMS", "jobs", ">")
    for _, entry in ipairs(redis.entries(reply)) do
      sim.sleep(work_ms)
      print(sim.say("{actor} ({group}) has done {order}",
        { actor = sim.name(), group = group, order = entry.fields.order }))
      redis.call("XACK", "jobs", group, entry.id)
    end
  end
end

redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
redis.call("XGROUP", "CREATE", "jobs", "audit", "$")
sim.spawn("alice", worker, "mail", 900)
sim.spawn("bob", worker, "mail", 350)
sim.spawn("carol", worker, "audit", 100)
sim.sleep(100)

sim.note("Each order goes to one mail worker, whoever asks first, and to the auditor as well.")
for _, order in ipairs { "book", "lamp", "tea", "kite" } do
  redis.call("XADD", "jobs", "*", "order", order)
  sim.sleep(200)
end
sim.sleep(1500)

sim.note("Acknowledging removes nothing from the stream.")
print(sim.say("length {count}", { count = redis.call("XLEN", "jobs") }))
