local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local others = require "others"
local say = require "say"

local figures = { mail = { 50, 150 }, min_idle = 5000, page = 10, deadline = 60000, polls = 300 }

local send_mail = ledger.service("sent", table.unpack(figures.mail))

local function why_too_large(words, event)
  local count = tonumber(check.option(words, "COUNT"))
  if not count then return say("{actor} swept with no COUNT, which means 100.", event) end
  if count > figures.page then
    return say("{actor} swept with COUNT {count}.", { actor = event.actor, count = count })
  end
end

-- An entry that is not quite idle enough at one sweep waits for the next. So sweeps that are a
-- little less than the deadline apart are too rare, but only for a crash in the 5 s before one.
local function crash_before_a_sweep(ms)
  return { name = "a crash just before a rare sweep", jobs = 2, orphans = 0,
    gap = { ms // 2, ms // 2 }, faults = { "crash during send_mail 2" } }
end

return {
  title = "Sweep the whole pending list",
  hints = {
    "One XAUTOCLAIM looks at only 10 x COUNT pending entries. Where should the next one start?",
    'The cursor is where to go on, even when no entry came back; "0-0" ends a pass. '
      .. "And a read that waits for ever leaves no time for sweeping.",
    'In Lua: before the loop: local cursor = "0-0". In it: BLOCK 1000, then reply = '
      .. 'redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 10); cursor = '
      .. "reply[1]."
      .. "\n\nIn Python:"
      .. '\n    cursor = "0-0"  # before the loop. In it, read with block=1000, and then:'
      .. '\n    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, cursor, 10)',
  },

  -- At `start`, nina takes `newsletter` entries and dave `orphans` jobs, which lie before the last
  -- `behind` of hers. At most 30 mails wait at one time, and those take under 5 s.
  setting = { jobs = 7, start = 0, newsletter = 3, orphans = 2, gap = { 0, 300 } },
  story = { jobs = 6, orphans = 3, newsletter = 110 },
  directed = {
    { name = "a long newsletter", jobs = 1, start = 7000, newsletter = 210 },
    { name = "orphans at the head", jobs = 1, newsletter = 110, dave_first = true },
    { name = "a crash after all was done", jobs = 2, newsletter = 0, orphans = 1,
      gap = { 20000, 25000 }, faults = { "crash during send_mail 2" } },
    { name = "more than a page of orphans", jobs = 12, orphans = 12 },
    { name = "a late crash", jobs = 3, orphans = 1, newsletter = 110, gap = { 40000, 45000 },
      faults = { "crash during send_mail 3" } },
    { name = "the sweeper dies too", jobs = 2, newsletter = 110,
      faults = { "crash during send_mail 1" } },
    { name = "an orphan at the cursor", jobs = 1, newsletter = 100 },
    { name = "an orphan in the middle", jobs = 1, newsletter = 210, behind = 105 },
    crash_before_a_sweep(51500),
    crash_before_a_sweep(52500),
    crash_before_a_sweep(53500),
    crash_before_a_sweep(56500),
  },

  figures = figures,
  ranges = {
    jobs = { 1, 30, open = true },
    newsletter = { 0, 210 },
    behind = { 0, 210 },
    orphans = { 0, 12 },
    start = { 0, 10000, open = true },
    gap = { 0, 45000, each = true },
    steady = { 0, 75000, open = true },
    steady_gap = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = { "crash before|during|after action", "cue before command: lab" },
  most_faults = 1,

  services = {
    -- Taking nina's entries is for the checks to tell, not for an error about their fields.
    send_mail = function(fields)
      return type(fields) == "table" and fields.newsletter ~= nil or send_mail(fields)
    end,
  },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    others.start(run)
    cast.start_all { "alice", "bob" }
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") and others.only_nina_is_pending() end,
      deadline = figures.deadline,
    }
    others.finish()
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      within = figures.deadline,
      title = "every mail is sent",
      points = 2,
      hint = "does the sweep go on when no job arrives, and when jobs never stop? Does it follow "
        .. "the cursor past an empty page, and then start over?",
      why = others.why_lost,
    },
    check.no_effect_twice {
      what = "sent",
      hint = "send only what a read or a claim returned, and XACK it within 5 s.",
    },
    check.least_idle { ms = figures.min_idle, hint = "min-idle-time is in milliseconds." },
    check.commands {
      name = "small-pages",
      title = "XAUTOCLAIM has a COUNT of at most 10",
      hint = "a pending list can outgrow any COUNT, and Redis serves nobody else while it scans.",
      commands = { "XAUTOCLAIM" },
      by_words = true,
      broken = why_too_large,
    },
    check.new({ name = "live-work", title = "nina keeps her entries" }, {
      hint = "nina is alive. Step over her entries with the cursor.",
    }, others.judge_live_work),
    check.all_of {
      check.pending_drained { stream = "jobs" },
      check.through_group { what = "sent", group = "mail" },
      title = "every entry is read from the group, and acknowledged",
      hint = "every entry comes from the group mail and needs its XACK, a dead worker's too.",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
