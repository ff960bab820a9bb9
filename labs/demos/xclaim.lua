-- XCLAIM: a worker dies for good with a job in hand, and another takes the job over.
--   streamlab view labs/demos/xclaim.lua

local function send(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    sim.sleep(700)
    print(sim.say("{actor} sent the {mail}", { actor = sim.name(), mail = entry.fields.mail }))
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local function worker()
  local me = sim.name()
  while true do
    local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 1, "BLOCK", 2000, "STREAMS", "jobs", ">")
    send(reply)
    if not reply then -- nothing new: is anything abandoned?
      local idle = redis.call("XPENDING", "jobs", "mail", "IDLE", 5000, "-", "+", 10)
      for _, pending in ipairs(redis.pending(idle)) do
        send(redis.call("XCLAIM", "jobs", "mail", me, 5000, pending.id))
      end
    end
  end
end

redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
sim.spawn("alice", worker)
sim.spawn("bob", worker)
sim.fault("crash alice after delivery 2")

for _, mail in ipairs { "welcome", "receipt", "reminder", "invoice" } do
  sim.sleep(400)
  redis.call("XADD", "jobs", "*", "mail", mail)
end
sim.sleep(1000)
sim.note("What a dead worker was holding stays pending, and its idle time grows.")
sim.sleep(5000)
sim.note("After 5 s of idle time any live worker can claim it, so it is not lost.")
print(sim.say("pending {count}", { count = redis.call("XPENDING", "jobs", "mail")[1] }))
