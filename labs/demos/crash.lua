-- A crash: what a worker had read stays pending under its name, and it finds it there on restart.
--   streamlab view labs/demos/crash.lua

local function worker()
  local from = "0" -- first what is pending under my name, then ">" for what is new
  while true do
    local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
      "COUNT", 2, "BLOCK", 0, "STREAMS", "jobs", from))
    if #entries == 0 then from = ">" end
    for _, entry in ipairs(entries) do
      sim.sleep(400)
      print(sim.say("{actor} sent the {mail}", { actor = sim.name(), mail = entry.fields.mail }))
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end

redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
for _, mail in ipairs { "welcome", "receipt", "reminder", "invoice" } do
  redis.call("XADD", "jobs", "*", "mail", mail)
  sim.sleep(10)
end

sim.spawn("alice", worker)
sim.sleep(600)
sim.crash("alice")
sim.sleep(3000)
sim.note("Redis does not deliver a pending entry again. It only remembers who has it.")
print(sim.say("pending {count}", { count = redis.call("XPENDING", "jobs", "mail")[1] }))

sim.restart("alice")
sim.sleep(2000)
sim.note("A worker that restarts and reads from 0 gets back what it was holding.")
print(sim.say("pending {count}", { count = redis.call("XPENDING", "jobs", "mail")[1] }))
