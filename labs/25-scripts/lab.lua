local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local rules = require "rules"
local say = require "say"

local figures = { page = { 700, 900 }, min_idle = rules.min_idle, deadline = 25000,
  per_page = 1000, flushes = 2, texts = rules.texts, polls = 300 }

local NEVER = 24 * 3600000
local HUGE = 9007199254740993 -- 2^53 + 1: INCRBY takes it, but no number of a script can hold it.
local TOO_BIG = "9223372036854775808"

local function order(job)
  local run = sim.run()
  job.pages = run.length and ledger.draw("length", job.n, run.length) or run.pages[job.n] or 1
  local is_odd = job.n == run.odd or run.odd_every and job.n % run.odd_every == 0
  job.price = not is_odd and ledger.draw("price", job.n, run.price) or nil
  if job.price and job.n == run.refund then job.price = -job.price end
  job.fields.pages, job.fields.price = tostring(job.pages), tostring(job.price or run.odd_price)
  job.missing, job.has, job.writes, job.began = job.pages, {}, {}, {}
end

local function write_page(fields, page)
  local job = ledger.job_of(fields)
  page = math.tointeger(tonumber(page))
  if not page or page < 1 or page > job.pages then
    sim.reject(say("the page must be a whole number from 1 to {pages}", job))
  end
  local began = sim.step()
  sim.work(ledger.duration({ n = job.n * 100 + page }, "page", table.unpack(figures.page)), job.key)
  table.insert(job.writes,
    sim.effect(say("{job} page {page} stored", { job = job.key, page = page }), job.key))
  job.began[#job.writes] = began
  if not job.has[page] then
    job.has[page], job.missing = true, job.missing - 1
    if job.missing == 0 then ledger.record(job, "finished") end
  end
  return true
end

-- Whether a living worker has been told NOSCRIPT, and has yet to try again.
local function is_anyone_reloading()
  local has_missed = {}
  for _, event in ipairs(sim.commands("EVAL", "EVALSHA", "EVAL_RO", "EVALSHA_RO")) do
    local problem = type(event.reply) == "table" and event.reply.err
    has_missed[event.actor] = problem and problem:find("^NOSCRIPT")
  end
  for _, name in ipairs(cast.names) do
    if has_missed[name] and sim.state(name) ~= "crashed" then return true end
  end
  return false
end

local function empty_the_cache()
  local run = sim.run()
  for _ = 1, figures.flushes do
    sim.wait(run.flush_after or NEVER)
    while is_anyone_reloading() do sim.sleep(1000) end
    redis.call("SCRIPT", "FLUSH")
  end
end

return {
  title = "Check and act in one step",
  hints = {
    "A pause can come between any two of your commands, but not between two of a script's. Which "
      .. "commands must not be parted from the question 'is it still mine?'",
    "Write two scripts, a heartbeat and a filing, that each begin with XPENDING. In the filing, "
      .. "try INCRBY first, with redis.pcall. Reload either of them on NOSCRIPT.",
    "Both scripts begin: if #redis.call('XPENDING', KEYS[1], 'reports', ARGV[2], ARGV[2], 1, "
      .. "ARGV[1]) == 0 then return 0 end"
      .. '\n\nIn Lua: local reply = redis.pcall("EVALSHA", sha, 1, "jobs", me, id). If that is a '
      .. 'table whose err starts with NOSCRIPT, send SCRIPT LOAD and try again.'
      .. "\n\nIn Python:"
      .. "\n    heartbeat = r.register_script(text)"
      .. '\n    if not heartbeat(keys=["jobs"], args=[me, entry_id]):'
      .. "\n        return",
  },

  -- Job n has pages[n] pages, unless it draws their number from `length`. Job number `odd` has the
  -- price that INCRBY refuses, as has each whose number is a multiple of `odd_every`. Job number
  -- `refund` has a price below 0.
  setting = { jobs = 3, pages = { 8, 2, 1 }, gap = { 0, 1500 }, price = { 1, 99 }, odd = 2,
    odd_price = "12.50" },
  story = { pages = { 3, 9, 2 }, flush_after = 4000,
    faults = { "pause during write_page 1 for 12s" } },
  directed = {
    { name = "a long report", jobs = 1, pages = { 30 } },
    { name = "the cache is emptied", jobs = 1, pages = { 8 }, flush_after = 3000 },
    { name = "a price that is no number", jobs = 1, pages = { 1 }, odd = 1, odd_price = "free" },
    { name = "a pause after asking", jobs = 1, pages = { 20 },
      faults = { "pause after XPENDING for 12s" } },
    { name = "a pause between pages", jobs = 1, pages = { 20 },
      faults = { "pause after write_page for 12s" } },
    { name = "a pause after the last page", jobs = 1, pages = { 8 },
      faults = { "pause after write_page 8 for 8s" } },
    { name = "a dead worker", jobs = 1, pages = { 1 }, faults = { "crash during write_page" } },
    { name = "a crash after the XACK", jobs = 1, pages = { 1 }, faults = { "crash after XACK" } },
    { name = "a crash before the XACK", jobs = 1, pages = { 1 }, faults = { "crash before XACK" } },
    -- Enough for one of the three workers to file more reports than it may send texts.
    { name = "many short reports", jobs = 3 * figures.texts + 6, pages = { 1 } },
    { name = "a pause in the heartbeat that finds the cache empty", jobs = 1, pages = { 20 },
      faults = { "cue after write_page: operator", "pause after XPENDING 3 for 12s" } },
    { name = "many refused prices", jobs = 3 * figures.texts + 6, pages = { 1 }, odd_every = 1 },
    -- The call that gets NOSCRIPT counts as one XPENDING, and one XACK.
    { name = "a pause in the filing that finds the cache empty", jobs = 1, pages = { 1 },
      faults = { "cue after write_page: operator", "pause after XPENDING 3 for 12s" } },
    { name = "a crash in the filing that finds the cache empty", jobs = 1, pages = { 1 },
      faults = { "cue after write_page: operator", "crash before XACK 2" } },
    { name = "the cache is emptied late in a pause", jobs = 1, pages = { 3 }, flush_after = 18000,
      faults = { "pause during write_page for 20s" } },
    -- Whoever reads both at once comes to the second when it has been idle for 4.5 s.
    { name = "a report that waits its turn", jobs = 2, pages = { 5, 2 }, gap = { 0, 0 },
      pace = "most" },
    -- Prices on which a test of the answer's own is likely to disagree with INCRBY.
    { name = "a price of 0", jobs = 1, pages = { 1 }, price = { 0, 0 } },
    { name = "a refund", jobs = 1, pages = { 1 }, refund = 1 },
    { name = "a price of 16 digits", jobs = 1, pages = { 1 }, price = { HUGE, HUGE } },
    { name = "a price with leading zeros", jobs = 1, pages = { 1 }, odd = 1, odd_price = "007" },
    { name = "a price with a plus sign", jobs = 1, pages = { 1 }, odd = 1, odd_price = "+5" },
    { name = "a price beyond 64 bits", jobs = 1, pages = { 1 }, odd = 1, odd_price = TOO_BIG },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 6, open = true },
    length = { 1, 30, each = true },
    gap = { 0, 30000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    flush_after = { 1, 20000, open = true },
    odd = { 0, 3, open = true },
    odd_every = { 1, 3, open = true },
    price = { 0, 100000, each = true, open = true },
    refund = { 1, 3, open = true },
    customers = { 1, 3, open = true },
    odd_price = { one_of = { "12.50", "free", "", "7.0", "007", "+5", "-0", "1e3", TOO_BIG } },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action", "pause before|during|after action for 1ms..25s",
      most = 2 },
    "cue before command: operator",
  },
  most_faults = 2,

  services = { write_page = write_page },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "reports", "$", "MKSTREAM")
    cast.start_all { "alice", "bob", "carol" }
    sim.task("operator", empty_the_cache)
    ledger.produce("jobs", run, order)
    local pages = 0
    for _, job in ipairs(ledger.jobs) do pages = pages + job.pages end
    cast.finish {
      goal = function() return ledger.all("finished") and cast.pending("jobs", "reports") == 0 end,
      deadline = figures.deadline + figures.per_page * pages,
      after_pauses = true,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local filed = { "NOT filed" }
      for i, filing in ipairs(rules.filings(job)) do
        filed[i] = filing.stream == "billed" and say("billed") or say("rejected")
      end
      return prose.list(ledger.fate(job, "finished"), table.unpack(filed))
    end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "finished" },
      { judge = rules.all_filed },
      check.pending_drained { stream = "jobs" },
      check.through_group { what = "finished", group = "reports" },
      title = "every report is finished and filed in time",
      points = 2,
      hint = "a report comes from the group, and needs its pages, an entry in billed or rejected, "
        .. "and its XACK. Can an error, a NOSCRIPT or a crash leave one of them out?",
    },
    { name = "heartbeat", title = "a slow worker keeps its report", judge = rules.heartbeat,
      hint = "does every page have its heartbeat, even once the script cache has been emptied?" },
    { name = "only-the-owner", title = "only the owner acts", judge = rules.only_the_owner,
      points = 2,
      hint = "ask whose the entry is in the same script that acts on it, and stop if it says no." },
    check.all_of {
      { judge = rules.books },
      check.never_trimmed { stream = "billed" },
      check.never_trimmed { stream = "rejected" },
      name = "books-balance",
      title = "each report is filed once, and rightly",
      points = 2,
      hint = "file and XACK in one script, after the pages. An error in it undoes nothing. "
        .. "Let INCRBY judge the price.",
    },
    { name = "by-sha", title = "a script is called by its SHA-1", judge = rules.by_sha,
      hint = "load a script once, and again only after NOSCRIPT. What varies goes in ARGV." },
    check.no_busy_polling { most = figures.polls },
  },
}
