-- Twenty consumers in three groups: some waiting, some working, one paused and one crashed.
local groups = { "mail", "audit", "search" }
for _, group in ipairs(groups) do
  redis.call("XGROUP", "CREATE", "jobs", group, "$", "MKSTREAM")
end

for n = 1, 20 do
  sim.spawn("worker" .. n, function()
    local group = groups[tonumber(sim.name():match("%d+")) % 3 + 1]
    while true do
      local reply = redis.call("XREADGROUP", "GROUP", group, sim.name(),
        "COUNT", 2, "BLOCK", 0, "STREAMS", "jobs", ">")
      for _, entry in ipairs(redis.entries(reply)) do
        sim.sleep(math.random(200, 900))
        redis.call("XACK", "jobs", group, entry.id)
      end
    end
  end)
end
sim.fault("crash worker4 after delivery 1")
sim.fault("pause worker11 after delivery 1 for 3s")

for n = 1, 24 do
  sim.sleep(100)
  redis.call("XADD", "jobs", "*", "order", "#" .. 1000 + n)
end
sim.sleep(2000)
