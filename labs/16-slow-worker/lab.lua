local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local owners = require "owners"
local prose = require "prose"
local store = require "store"

local figures = { page = store.page_ms, min_idle = owners.min_idle, deadline = 25000,
  per_page = 1000, polls = 300 }

return {
  title = "Slow is not dead",
  hints = {
    "Three things are missing: a sign of life between pages, a way to notice that the report is no "
      .. "longer yours, and a token that grows each time it changes hands.",
    "Before each page, ask XPENDING whether the entry is still yours. If so, XCLAIM it for "
      .. "yourself with JUSTID. If not, or if write_page returns false, leave it without an XACK.",
    "In Lua: once, before the loop: token = new_token(entry.fields). The heartbeat: if "
      .. '#redis.call("XPENDING", "jobs", "reports", entry.id, entry.id, 1, me) == 0 then '
      .. 'return end; redis.call("XCLAIM", "jobs", "reports", me, 0, entry.id, "JUSTID")'
      .. "\n\nIn Python:"
      .. "\n    token = streamlab.new_token(fields)  # once, before the loop. Before each page:"
      .. '\n    if not r.xpending_range("jobs", "reports", entry_id, entry_id, 1, me):'
      .. "\n        return"
      .. '\n    r.xclaim("jobs", "reports", me, 0, [entry_id], justid=True)',
  },

  -- Job n has pages[n] pages, unless it draws their number from `length`.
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
    { name = "a pause after asking, in a long report", jobs = 1, pages = { 40 }, pace = "most",
      faults = { "pause after XPENDING for 25s" } },
    { name = "a pause after the last page", jobs = 1, pages = { 8 },
      faults = { "pause after write_page 8 for 8s" } },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 8, open = true },
    length = { 1, 40, each = true },
    gap = { 0, 30000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action", "pause before|during|after action for 1ms..25s",
      most = 2 },
    "cue before command: lab",
  },
  most_faults = 2,

  services = { write_page = store.write_page, new_token = store.new_token },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "reports", "$", "MKSTREAM")
    cast.start_all { "alice", "bob", "carol" }
    local pages = 0
    ledger.produce("jobs", run, function(job)
      store.order(job, run.length and ledger.draw("length", job.n, run.length)
        or run.pages[job.n] or 1)
      pages = pages + job.pages
    end)
    cast.finish {
      goal = function() return ledger.all("finished") and cast.pending("jobs", "reports") == 0 end,
      deadline = figures.deadline + figures.per_page * pages,
      after_pauses = true,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local stale = owners.stale_write(job) and "with a STALE page"
      return prose.list(ledger.fate(job, "finished"), stale)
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
    check.all_of {
      name = "no-stealing",
      title = "only an idle report changes hands",
      hint = "XACK, and XCLAIM with a min-idle-time of 0, take the entry from anyone. Is it still "
        .. "yours?",
      { judge = owners.judge_stealing },
      { judge = owners.judge_leaving },
    },
    check.new({ name = "fencing", title = "a former owner's page is refused" }, {
      points = 2,
      hint = "a later owner needs a higher token. Take one for the whole report, and only then ask "
        .. "whether the entry is still yours.",
    }, owners.judge_fencing),
    check.all_of {
      check.pending_drained { stream = "jobs" },
      check.through_group { what = "finished", group = "reports" },
      title = "every entry is read from the group, and acknowledged",
      hint = "every report comes from the group reports, and a finished one needs its XACK.",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
