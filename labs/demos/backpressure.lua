-- Two ways to bound a queue: MAXLEN drops work, and a producer that watches the lag waits.
--   streamlab view labs/demos/backpressure.lua

local function play(stream, worker, add)
  redis.call("XGROUP", "CREATE", stream, "mail", "$", "MKSTREAM")
  sim.spawn(worker, function()
    local sent = {}
    while true do
      local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
        "COUNT", 1, "BLOCK", 1000, "STREAMS", stream, ">"))[1]
      if not entry then break end
      sim.sleep(420)
      sent[#sent + 1] = entry.fields.n
      redis.call("XACK", stream, "mail", entry.id)
    end
    print(sim.say("{stream}: sent {jobs}", { stream = stream, jobs = table.concat(sent, " ") }))
  end)
  for n = 1, 10 do
    sim.sleep(100)
    add(n)
  end
  sim.sleep(3000)
end

sim.note("MAXLEN 3 keeps the stream short, whether or not the group has read it.")
play("capped", "alice", function(n) redis.call("XADD", "capped", "MAXLEN", 3, "*", "n", n) end)

sim.note("This producer waits while 3 entries are unread. Nothing is deleted, so lag is a number.")
play("paced", "bob", function(n)
  while redis.map(redis.call("XINFO", "GROUPS", "paced"))[1].lag >= 3 do sim.sleep(200) end
  redis.call("XADD", "paced", "*", "n", n)
end)
