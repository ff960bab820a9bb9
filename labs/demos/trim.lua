-- Trimming: ~ removes whole storage nodes, and no trim waits for a pending entry.
--   streamlab view labs/demos/trim.lua

redis.call("CONFIG", "SET", "stream-node-max-entries", 4) -- 100 in a real server
redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
for n = 1, 10 do
  redis.call("XADD", "jobs", "*", "n", n)
  sim.sleep(100)
end

sim.spawn("alice", function()
  for _, entry in ipairs(redis.entries(
    redis.call("XREADGROUP", "GROUP", "mail", "alice", "STREAMS", "jobs", "0"))) do
    print(sim.say(entry.fields and "{id} still has its body"
      or "{id} is pending, but its body is gone", entry))
    redis.call("XACK", "jobs", "mail", entry.id)
  end
  redis.call("XREADGROUP", "GROUP", "mail", "alice", "COUNT", 6, "STREAMS", "jobs", ">")
  sim.sleep(60000)
end)
sim.sleep(500)
sim.crash("alice")

sim.note("MAXLEN ~ 5 removes whole nodes only, so it leaves more than 5.")
redis.call("XTRIM", "jobs", "MAXLEN", "~", 5)
print(sim.say("length after MAXLEN ~ 5: {count}", { count = redis.call("XLEN", "jobs") }))
sim.sleep(500)

sim.note("An exact trim cuts inside a node.")
redis.call("XTRIM", "jobs", "MAXLEN", 5)
print(sim.say("length after MAXLEN 5: {count}", { count = redis.call("XLEN", "jobs") }))
sim.sleep(500)

sim.note("Five of alice's six pending entries have lost their bodies.")
sim.restart("alice")
sim.sleep(500)
