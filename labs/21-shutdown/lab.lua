local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local platform = require "platform"
local rules = require "rules"
local say = require "say"

local figures = { mail = { 1500, 2000 }, deadline = 60000, grace = platform.grace_ms, polls = 300 }

-- Adds jobs in transactions of run.burst, so that one blocked read can return several.
local function produce_in_bursts(run)
  while #ledger.jobs < run.jobs do
    local first = #ledger.jobs + 1
    sim.wait(ledger.draw("gap", first, run.gap))
    redis.call("MULTI")
    for _ = first, math.min(first + run.burst - 1, run.jobs) do
      redis.call("XADD", "jobs", "*", redis.flatten(ledger.new().fields))
    end
    for i, id in ipairs(redis.call("EXEC")) do
      ledger.bind(ledger.jobs[first + i - 1], id, "jobs")
    end
  end
end

-- Waits until the first worker's blocked read is about to time out, however long it asked for.
local function await_last_moment()
  sim.sleep(10)
  for _, read in ipairs(sim.commands("XREADGROUP")) do
    local block = math.min(tonumber(sim.option(read, "BLOCK")) or 0, figures.grace)
    local left = read.time + block - sim.elapsed()
    if left > 1 then return sim.sleep(left - 1) end
  end
end

return {
  title = "Leave cleanly",
  hints = {
    "A worker that is asked to stop may hold more mail than it can send in 10 s. Where should the "
      .. "rest go, and what becomes of it if the consumer is deleted first?",
    "Look at stopping() before each read and before each mail. Give back with XNACK what you "
      .. "will not send. XGROUP DELCONSUMER is the very last command.",
    'In Lua: in the batch: if sim.stopping() then redis.call("XNACK", "jobs", "mail", '
      .. '"SILENT", "IDS", 1, entry.id) else ... end. After the loop: XGROUP DELCONSUMER jobs '
      .. "mail, with your name."
      .. "\n\nIn Python:"
      .. "\n    if streamlab.stopping():  # in the batch, in place of the mail and its XACK"
      .. '\n        r.execute_command("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry_id)'
      .. '\n    r.xgroup_delconsumer("jobs", "mail", me)  # after the loop',
  },

  setting = { jobs = 8, gap = { 0, 1000 } },
  story = { jobs = 10, gap = { 0, 0 }, faults = { "stop during send_mail 1" } },
  directed = {
    { name = "a backlog", jobs = 20, gap = { 0, 0 }, faults = { "stop during send_mail 1|4" } },
    { name = "asked while it reads", jobs = 20, gap = { 0, 0 },
      faults = { "stop after delivery" } },
    { name = "a quiet day", jobs = 2, gap = { 20000, 25000 }, faults = { "stop worker-1 at 3s" } },
    { name = "every mail takes 2 s", jobs = 10, gap = { 0, 0 }, pace = "most",
      faults = { "stop after delivery" } },
    { name = "a job ends a long wait", jobs = 1, gap = { 8400, 8400 }, pace = "most",
      faults = { "stop worker-1 at 10ms", "stop worker-2 at 10ms" } },
    { name = "a burst ends the wait at its last moment", jobs = 20, burst = 20, gap = { 0, 0 },
      last_moment = true, pace = "most",
      faults = { "stop worker-1 at 10ms", "stop worker-2 at 10ms" } },
    { name = "a job comes as a worker takes its leave", jobs = 1, gap = { 10000, 10000 },
      faults = { "stop worker-1 at 10ms", "cue before XGROUP: lab" } },
  },

  figures = figures,
  schedules = 2500,
  ranges = {
    jobs = { 1, 20 },
    gap = { 0, 10000, each = true, open = true },
    burst = { 2, 20 },
    silence = { 0, 10 * 60000 },
    pace = ledger.paces,
  },
  faults = { "stop before|during|after action", "cue before command: lab" },
  most_faults = 5,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    platform.start(2)
    if run.last_moment then await_last_moment() end
    if run.burst then produce_in_bursts(run) else ledger.produce("jobs", run) end
    cast.finish {
      goal = function() return ledger.all("sent") end,
      deadline = figures.deadline,
      goes_on = true,
    }
    platform.close()
  end,

  outcome = function()
    local lines = ledger.outcome(function(job) return ledger.fate(job, "sent", {}) end)
    lines[#lines + 1] = say("workers killed: {count}", { count = #platform.killed })
    lines[#lines + 1] = say("consumers in the group: {count}", { count = #rules.consumers() })
    return lines
  end,

  checks = {
    check.new({ name = "leaves-in-time", title = "a worker ends within 10 s" },
      { points = 2, hint = "add up the longest wait and all that the worker does after it." },
      rules.leaves_in_time),
    check.new({ name = "nothing-lost", title = "every mail is sent", progress = true },
      { points = 2, hint = "who stays, and gets what a leaving worker will not send?" },
      rules.nothing_lost),
    check.no_effect_twice { what = "sent", title = "no mail is sent twice", excuses = {},
      hint = "give back only what you have not sent, and claim nothing from a living worker." },
    check.new({ name = "no-names-left", title = "a worker takes its name with it" },
      { hint = "end with XGROUP DELCONSUMER. Any read or claim after it brings the name back." },
      rules.no_names_left),
    check.new({ name = "acknowledged", title = "what is sent is then acknowledged" },
      { hint = "read through the group, and send each XACK after its mail, the last one too." },
      rules.acknowledged),
    check.no_busy_polling { most = figures.polls },
  },
}
