-- It answers no lab, but takes steps in each: it reads whichever stream is there, and waits.
local sources = { jobs = "mail", requests = "scheduler", rewards = "mail" }
for _ = 1, 40 do
  for _, stream in ipairs { "jobs", "requests", "rewards" } do
    redis.pcall("XREADGROUP", "GROUP", sources[stream], sim.name(),
      "COUNT", 1, "STREAMS", stream, ">")
  end
  sim.sleep(math.random(700))
end
