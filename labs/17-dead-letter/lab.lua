local cast = require "cast"
local check = require "check"
local dead = require "dead"
local ledger = require "ledger"

local policy = { stream = "jobs:dead", what = "sent", attempts = 3 }

return {
  title = "Give up on a poison message",
  hints = {
    "Workers crash and take turns, so a variable cannot count attempts. What does Redis count?",
    "entry.deliveries is how often the entry was handed out before this time. At 3, give up: two "
      .. "commands, in the order that survives a crash between them.",
    'if entry.deliveries >= 3 then redis.call("XADD", "jobs:dead", "*", redis.flatten('
      .. 'entry.fields)); redis.call("XACK", "jobs", "mail", entry.id) else try to send it end',
  },

  setting = { jobs = 5, gap = { 0, 400 }, faults = { "poison job 2" } },
  story = { jobs = 6, faults = { "poison job 3", "fail during send_mail 1" } },
  directed = {
    { name = "third time lucky", jobs = 1, faults = { "fail during send_mail 1|2" } },
    { name = "a long outage", jobs = 1, faults = { "fail during send_mail 1|2|3|4" } },
    { name = "a crash between attempts", jobs = 1,
      faults = { "poison job 1", "crash after send_mail 2 restart 500ms" } },
    { name = "a crash after the XACK", jobs = 1,
      faults = { "poison job 1", "crash after ack restart 500ms" } },
    { name = "a crash before the copy", jobs = 1,
      faults = { "poison job 1", "crash before XADD restart 500ms" } },
    { name = "three poison messages", jobs = 4, gap = { 0, 0 }, faults = { "poison job 1|3|4" } },
    { name = "an old job", jobs = 1, waited_ms = 60000, faults = { "fail during send_mail" } },
  },
  faults = { "crash before|during|after action restart 500ms", "fail during send_mail" },
  most_faults = 2,

  services = { send_mail = ledger.service("sent", 50, 200) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    if run.waited_ms then
      ledger.add("jobs")
      sim.sleep(run.waited_ms)
    end
    cast.start_all { "alice", "bob" }
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return cast.is_drained("jobs", "mail") and dead.all_settled(policy) end,
      deadline = 90000,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return dead.fate(policy, job) end)
  end,

  checks = {
    dead.nothing_lost(policy, {
      points = 2,
      hint = "a mail that keeps failing must be copied, with its fields, before Redis forgets it.",
    }),
    dead.attempts_capped(policy, {
      points = 2,
      hint = "where is the count kept? A variable dies with its worker, and a claim with JUSTID "
        .. "is not counted as a delivery.",
    }),
    dead.not_too_soon(policy, {
      hint = "most failures pass. Does your count include the delivery in hand, or not?",
    }),
    check.no_effect_twice { what = "sent", hint = "claim only what has been idle for 5000 ms." },
    check.pending_drained { stream = "jobs", hint = "the copy does not acknowledge the original." },
    check.no_busy_polling {},
  },
}
