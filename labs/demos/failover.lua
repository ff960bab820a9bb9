-- A failover: the replica takes over without the last writes, though Redis had answered them.
--   streamlab view labs/demos/failover.lua

local function deliver()
  return redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "STREAMS", "jobs", ">"))[1]
end

local function send(entry)
  sim.sleep(300)
  print(sim.say("{actor} sent the {mail}", { actor = sim.name(), mail = entry.fields.mail }))
  redis.call("XACK", "jobs", "mail", entry.id)
end

sim.replica(200) -- each write reaches it 200 ms later
redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
redis.call("XADD", "jobs", "*", "mail", "welcome")
sim.sleep(10)
redis.call("XADD", "jobs", "*", "mail", "receipt")
sim.spawn("alice", function()
  send(deliver())
  deliver()
end)
sim.sleep(310)
redis.call("XADD", "jobs", "*", "mail", "invoice")
sim.sleep(50)
sim.note("Redis has answered an XADD, an XACK and a read that the replica does not have yet.")
redis.call("SIM", "FAILOVER")
print(sim.say("entries {count}", { count = redis.call("XLEN", "jobs") }))

sim.sleep(500)
sim.spawn("bob", function()
  local claimed = redis.call("XAUTOCLAIM", "jobs", "mail", "bob", 500, 0)[2]
  send(redis.entries(claimed)[1])
end)
sim.sleep(1000)
sim.note("The invoice is gone, and the welcome went twice. With WAIT, a producer can find out.")

redis.call("XADD", "jobs", "*", "mail", "invoice")
print(sim.say("replicas that have it {count}", { count = redis.call("WAIT", 1, 1000) }))
redis.call("SIM", "FAILOVER")
print(sim.say("entries {count}", { count = redis.call("XLEN", "jobs") }))
