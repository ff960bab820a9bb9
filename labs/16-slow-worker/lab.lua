local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local owners = require "owners"
local store = require "store"

return {
  title = "Slow is not dead",
  hints = {
    "Three things are missing: a sign of life between pages, a way to notice that the report is no "
      .. "longer yours, and a token that grows each time it changes hands.",
    "Before each page, ask XPENDING whether the entry is still yours. If so, XCLAIM it for "
      .. "yourself with JUSTID. If not, or if write_page returns false, leave it without an XACK.",
    'The token is entry.deliveries + 1. The heartbeat: if #redis.call("XPENDING", "jobs", '
      .. '"reports", entry.id, entry.id, 1, me) == 0 then return end; redis.call("XCLAIM", "jobs", '
      .. '"reports", me, 0, entry.id, "JUSTID")',
  },

  -- Job n has pages[n] pages.
  setting = { jobs = 3, pages = { 8, 2, 3 }, gap = { 0, 1500 } },
  story = { jobs = 3, pages = { 3, 14, 2 }, faults = { "pause during write_page 1 for 12s" } },
  directed = {
    { name = "a long report", jobs = 1, pages = { 40 } },
    { name = "a dead worker", jobs = 1, pages = { 1 }, faults = { "crash during write_page" } },
    { name = "a long report is orphaned", jobs = 1, pages = { 40 },
      faults = { "crash during write_page" } },
    { name = "a pause between pages", jobs = 1, pages = { 40 },
      faults = { "pause after write_page for 25s" } },
    { name = "a pause in mid-page", jobs = 1, pages = { 2 },
      faults = { "pause during write_page for 25s" } },
    { name = "a pause after asking", jobs = 1, pages = { 2 },
      faults = { "pause after XPENDING for 25s" } },
    { name = "the new owner dies", jobs = 1, pages = { 20 },
      faults = { "pause during write_page for 12s", "crash during write_page 15" } },
    { name = "the new owner is paused too", jobs = 1, pages = { 3 },
      faults = { "crash during write_page", "pause during write_page 2 for 25s" } },
    { name = "a rush", jobs = 5, pages = { 8, 8, 8, 8, 2 }, gap = { 0, 0 } },
  },
  faults = { "crash before|during|after action", "pause before|during|after action for 8s" },
  most_faults = 2,

  services = { write_page = store.write_page },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "reports", "$", "MKSTREAM")
    cast.start_all { "alice", "bob", "carol" }
    local pages = 0
    ledger.produce("jobs", run, function(job)
      store.order(job, run.pages[job.n])
      pages = pages + job.pages
    end)
    cast.finish {
      goal = function() return ledger.all("finished") and cast.pending("jobs", "reports") == 0 end,
      deadline = 25000 + 1000 * pages,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local stale = owners.stale_write(job) and ", with a STALE page" or ""
      return ledger.fate(job, "finished") .. stale
    end)
  end,

  checks = {
    check.nothing_lost {
      what = "finished",
      title = "every report is finished in time",
      points = 2,
      hint = "claim after 5 s, keep what you are working on, and XACK only what you have finished.",
    },
    check.new({ name = "heartbeat", title = "a slow worker keeps its report" }, {
      hint = "Redis cannot see you working. What sets an entry's idle time back to 0?",
    }, owners.judge_heartbeat),
    check.new({ name = "no-stealing", title = "only an idle report changes hands" }, {
      hint = "XCLAIM with a min-idle-time of 0 takes the entry from anyone. Is it still yours?",
    }, owners.judge_stealing),
    check.new({ name = "fencing", title = "a former owner's page is refused" }, {
      points = 2,
      hint = "the token is the delivery count from when the entry was handed to this worker.",
    }, owners.judge_fencing),
    check.pending_drained { stream = "jobs", hint = "a finished report needs its XACK." },
    check.no_busy_polling {},
  },
}
