local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local platform = require "platform"
local rules = require "rules"

local usual_mail = ledger.service("sent", 1500, 2000)
local slowest_mail = ledger.service("sent", 2000, 2000)
local send_mail

return {
  title = "Leave cleanly",
  hints = {
    "A worker that is asked to stop may hold more mail than it can send in 10 s. Where should the "
      .. "rest go, and what becomes of it if the consumer is deleted first?",
    "Look at sim.stopping() before each read and before each mail. Give back with XNACK what you "
      .. "will not send. XGROUP DELCONSUMER is the very last command.",
    'In the batch: if sim.stopping() then redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, '
      .. 'entry.id) else ... end. After the loop: XGROUP DELCONSUMER jobs mail, with your name.',
  },

  setting = { jobs = 8, gap = { 0, 1000 } },
  story = { jobs = 10, gap = { 0, 0 }, faults = { "stop during send_mail 1" } },
  directed = {
    { name = "a backlog", jobs = 20, gap = { 0, 0 }, faults = { "stop during send_mail 1|4" } },
    { name = "asked while it reads", jobs = 20, gap = { 0, 0 },
      faults = { "stop after delivery" } },
    { name = "a quiet day", jobs = 2, gap = { 20000, 25000 }, faults = { "stop worker-1 at 3s" } },
    { name = "every mail takes 2 s", jobs = 10, gap = { 0, 0 }, slowest = true,
      faults = { "stop after delivery" } },
    { name = "a job ends a long wait", jobs = 1, gap = { 8400, 8400 }, slowest = true,
      faults = { "stop worker-1 at 10ms", "stop worker-2 at 10ms" } },
  },
  faults = { "stop before|during|after action" },

  services = { send_mail = function(fields) return send_mail(fields) end },

  play = function(run)
    send_mail = run.slowest and slowest_mail or usual_mail
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    platform.start(2)
    ledger.produce("jobs", run)
    cast.finish { goal = function() return ledger.all("sent") end, deadline = 60000 }
    platform.close()
  end,

  outcome = function()
    local lines = ledger.outcome(function(job) return ledger.fate(job, "sent", {}) end)
    lines[#lines + 1] = "workers killed: " .. #platform.killed
    lines[#lines + 1] = "consumers in the group: " .. #rules.consumers()
    return lines
  end,

  checks = {
    check.new({ name = "leaves-in-time", title = "a worker ends within 10 s" },
      { points = 2, hint = "how long can it be until the worker next looks at sim.stopping()?" },
      rules.leaves_in_time),
    check.new({ name = "nothing-lost", title = "every mail is sent", progress = true },
      { points = 2, hint = "who gets what a leaving worker will not send?" }, rules.nothing_lost),
    check.no_effect_twice { what = "sent", title = "no mail is sent twice", excuses = {},
      hint = "give back only what you have not sent, and claim nothing from a living worker." },
    check.new({ name = "no-names-left", title = "a worker takes its name with it" },
      { hint = "end with XGROUP DELCONSUMER. Any read or claim after it brings the name back." },
      rules.no_names_left),
    check.new({ name = "acknowledged", title = "what is sent is then acknowledged" },
      { hint = "XACK comes after the mail, also for the last one." }, rules.acknowledged),
    check.no_busy_polling {},
  },
}
