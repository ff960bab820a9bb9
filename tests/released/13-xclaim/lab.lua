local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

return {
  title = "Claim a dead worker's jobs",
  hints = {
    "A dead worker's entries stay pending for ever. Which command lists them, and how idle?",
    "On every turn of the loop, ask XPENDING for entries with IDLE 5000, and XCLAIM each with the "
      .. "same min-idle-time. Another worker may be quicker: go by what XCLAIM returns.",
    'for _, p in ipairs(redis.pending(redis.call("XPENDING", "jobs", "mail", "IDLE", 5000, "-", '
      .. '"+", 10))) do handle(redis.call("XCLAIM", "jobs", "mail", me, 5000, p.id)) end',
  },

  -- All the work together takes under 5 s, so a live worker is safe with a batch of any size.
  setting = { jobs = 10, gap = { 0, 1500 } },
  story = { jobs = 6, gap = { 0, 400 }, faults = { "crash during send_mail 3" } },
  directed = {
    { name = "a rush", gap = { 0, 20 }, faults = { "crash during send_mail 2" } },
    { name = "a slow mail", jobs = 1, faults = { "slow during send_mail for 4s" } },
    { name = "a late crash", jobs = 4, gap = { 20000, 25000 },
      faults = { "crash during send_mail 4" } },
    { name = "two race to claim", jobs = 1,
      faults = { "crash after delivery", "slow during XCLAIM for 6s" } },
    { name = "the claimer dies too", jobs = 1, faults = { "crash during send_mail 1|2" } },
    { name = "one is dead, and one only slow", jobs = 2, gap = { 2500, 2500 },
      faults = { "crash during send_mail", "slow during send_mail 2 for 4s" } },
  },
  faults = { "crash before|during|after action" },
  most_faults = 2,

  services = { send_mail = ledger.service("sent", 100, 400) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    cast.start_all { "alice", "bob", "carol" }
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") and cast.pending("jobs", "mail") == 0 end,
      deadline = 30000,
      settle = 6000, -- long enough for one more round of claims
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      title = "every mail is sent",
      points = 2,
      hint = "a dead worker never returns, and can die at any time. Who looks at what it left?",
    },
    check.no_effect_twice {
      what = "sent",
      title = "a live worker keeps its job",
      points = 2,
      hint = "in what unit is min-idle-time? And does the worker go by what the claim returned?",
    },
    check.least_idle {
      ms = 5000,
      hint = "the idle time in the claim itself is what stops two workers from both taking a job.",
    },
    check.works_on_its_own {
      what = "sent",
      hint = "an empty reply from XCLAIM means that somebody else was quicker.",
    },
    check.pending_drained { stream = "jobs", hint = "a claimed entry needs its XACK too." },
    check.no_busy_polling {},
  },
}
