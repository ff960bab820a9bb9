-- docs/writing-a-lab.md describes each key, and docs/lab-library.md these three modules.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

-- The handout's numbers; times are in ms. `streamlab test` holds "How it is judged" to these, and
-- to `ranges` and `faults` below.
local figures = { ship = { 100, 300 }, deadline = 20000, polls = 300 }

return {
  title = "Ship every order",
  hints = {
    "What becomes of an order if its worker dies just after the XACK?",
    "Acknowledge after the work. A worker that comes back must first finish what it had.",
    "Read with the ID 0 until the reply has no entries, and only then with >.",
  },

  -- The plain set-up, and what differs in the story, whose outcome is expected.txt.
  setting = { jobs = 8, gap = { 0, 400 } },
  story = { jobs = 4, faults = { "crash during ship 2 restart 500ms" } },
  -- A schedule that always runs, for each mistake that you know of.
  directed = {
    { name = "a crash in mid-work", jobs = 1, faults = { "crash during ship restart 500ms" } },
  },

  -- All that the handout allows, so that the explorer tries it. With `open`, the handout states no
  -- bound, and the top is only as far as the explorer goes.
  figures = figures,
  ranges = {
    jobs = { 1, 25 },
    gap = { 0, 5000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 0s..1s", most = 3 },
    "cue before command: lab", -- the next order comes between two of a worker's commands
  },

  -- The student calls ship(entry.fields), which takes 100 to 300 ms and has the effect "shipped".
  services = { ship = ledger.service("shipped", table.unpack(figures.ship)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "orders", "depot", "$", "MKSTREAM")
    cast.start_all { "alice", "bob" }
    ledger.produce("orders", run)
    cast.finish {
      goal = function() return ledger.all("shipped") and cast.pending("orders", "depot") == 0 end,
      deadline = figures.deadline,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "shipped") end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "shipped", within = figures.deadline },
      check.through_group { what = "shipped", group = "depot" },
      points = 2,
      hint = "read through the group. What does a crash leave undone there?",
    },
    check.no_effect_twice { what = "shipped" },
    check.pending_drained { stream = "orders", group = "depot" },
    check.no_busy_polling { most = figures.polls },
  },
}
