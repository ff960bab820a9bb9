-- The lab whose replay tokens fuzz_token reads. It has one range of each sort.
return {
  title = "Tokens",
  setting = { jobs = 2, gap = { 0, 10 } },
  story = {},
  directed = { { name = "one job", jobs = 1 } },
  ranges = {
    jobs = { 1, 3 },
    gap = { 0, 100, each = true },
    backlog = { 0, 5 },
    first = { one_of = { "a", true, { 1, 2 } } },
  },
  services = { send = function() sim.work(5, "m01") sim.effect("sent", "m01") end },
  play = function(run)
    sim.spawn("a", sim.student)
    for n = 1, math.min(run.jobs, 3) do
      sim.wait(sim.draw("gap", n, run.gap[1], run.gap[2]))
      redis.call("XADD", "jobs", "*", "n", n)
    end
  end,
  outcome = function() return {} end,
  checks = { { name = "any", title = "anything goes", progress = true, judge = function() end } },
}
