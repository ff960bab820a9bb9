-- For the viewer's tests: a check blames a job that lies deep in two streams, while a third stream
-- with the same IDs is the one in use; and the outcome has a line that is too long for its pane.
local function fill(stream, place_of_job)
  redis.call("XGROUP", "CREATE", stream, "mail", "$", "MKSTREAM")
  for n = 1, 60 do
    redis.call("XADD", stream, n .. "-1", "job", n == place_of_job and "m01" or stream .. n)
  end
end

return {
  title = "Two streams",
  hints = { "None.", "None.", "None." },
  setting = { jobs = 1 },
  story = { faults = {} },
  play = function()
    fill("jobs", 15)
    fill("dead", 30)
    redis.call("XREADGROUP", "GROUP", "mail", "lab", "COUNT", 15, "NOACK", "STREAMS", "jobs", ">")
    sim.effect("m01 sent", "m01")
    fill("audit")
  end,
  outcome = function()
    return { "m01 to someone-with-a-long-address@example.com: NOT shown by alice, shown by bob, "
      .. "shown by carol" }
  end,
  checks = {
    { name = "one-place", title = "A job is in one stream", progress = true,
      judge = function() return "m01 is in both.", { job = "m01" } end },
  },
}
