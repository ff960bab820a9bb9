local bank = require "bank"
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local MOST_JOBS, MOST_BACKLOG, MOST_FAULTS, IN_A_ROW = 40, 110, 3, 3
local LONGEST_CLOSED = 400 * 86400000
local LONGEST_LULL, LULL_STEPS = 86400000, 6000

local figures = { apply = { 100, 300 }, replaced_in = 1000, deadline = 100000,
  events = MOST_JOBS + MOST_BACKLOG, failures = MOST_FAULTS * IN_A_ROW,
  many_accounts = bank.many_accounts, share = bank.share, polls = 300 }

local WORKERS = { "alice", "bob", "carol", "dave", "erin", "frank", "grace" }

-- Gives each stream an owner, and a new one whenever that one has died.
local function supervise()
  local run, owners, hired = sim.run(), {}, 0
  if run.closed_for then sim.sleep(run.closed_for) end
  if run.backlog then sim.sleep(8 * run.backlog) end -- time enough for the router to add it
  while true do
    for n, stream in ipairs(bank.streams) do
      if WORKERS[hired + 1] and (not owners[n] or sim.state(owners[n]) == "crashed") then
        hired = hired + 1
        owners[n], bank.stream_of[WORKERS[hired]] = WORKERS[hired], stream
        cast.start(owners[n], stream)
      end
    end
    -- A quick patrol slackens as time passes, or a long silence would be costly.
    sim.sleep(math.max(run.patrol, math.min(sim.elapsed() // 25, figures.replaced_in)))
  end
end

local function is_done()
  for _, stream in ipairs(bank.streams) do
    if cast.pending(stream, "bank") > 0 then return false end
  end
  return ledger.all("applied")
end

-- The owner of every event dies in its nth, which has just failed as often as it can.
local function dies_late(n)
  return { name = "an owner dies late in a long batch", backlog = MOST_BACKLOG, jobs = MOST_JOBS,
    accounts = 1, gap = { 0, 0 }, pace = "most", patrol = figures.replaced_in,
    faults = { ("fail during apply %d times %d"):format(n, IN_A_ROW),
      ("crash during apply %d"):format(n + IN_A_ROW) } }
end

return {
  title = "In order, account by account",
  hints = {
    "Two events keep their order only if one worker does both, one after the other. What decides "
      .. "an event's stream? And what is older than the first entry that a new owner reads?",
    "Compute the stream from the account. A worker first claims all that is pending in its "
      .. "stream, and only then reads >. It retries apply until it works, and XACKs each at once.",
    'In Lua: "events:" .. tonumber(event.account) % 3 + 1. Before reading >, loop over '
      .. 'redis.call("XAUTOCLAIM", stream, "bank", me, 0, cursor) until the cursor is "0-0".'
      .. "\n\nIn Python:"
      .. '\n    r.xadd("events:%d" % (int(event["account"]) % 3 + 1), event)'
      .. "\n    # In a worker, before reading >, until the cursor is 0-0 again:"
      .. '\n    cursor, entries, trimmed = r.xautoclaim(stream, "bank", me, 0, cursor)',
  },

  -- The supervisor looks for dead workers every `patrol` ms. Before the `jobs`, and before any
  -- worker, come `backlog` events of one account. `closed_for` is a silence before the last event
  -- in which no worker has started yet. As nobody polls, it can be far longer than `silence`.
  -- With `crowd`, each event of the backlog is a new account's, and they come just before the last
  -- two events, with which the first accounts come back. With `lull`, the workers idle before the
  -- last event for as long as the run can afford.
  setting = { jobs = 6, accounts = 2, gap = { 0, 100 }, patrol = 500 },
  story = { jobs = 8, faults = { "crash during apply 2" } },
  directed = {
    { name = "one busy account", jobs = 12, accounts = 1, gap = { 0, 0 }, pace = "ends" },
    { name = "many accounts", jobs = 40, accounts = 40 },
    { name = "an owner dies", accounts = 1, gap = { 0, 0 }, faults = { "crash during apply 5" } },
    { name = "so does its successor", accounts = 1, gap = { 0, 0 },
      faults = { "crash during apply 2", "crash during apply 4" } },
    { name = "a failure", accounts = 1, gap = { 0, 0 },
      faults = { "fail during apply 2 times 3" } },
    { name = "the router forgets", jobs = 30, accounts = 5, gap = { 0, 0 }, pace = "most",
      faults = { "crash router before next_event 22 restart 500ms" } },
    { name = "an owner dies with a long backlog", backlog = MOST_BACKLOG,
      faults = { "crash during apply 1" } },
    { name = "a successor comes at once", jobs = 3, accounts = 1, gap = { 0, 0 }, patrol = 1,
      faults = { "crash after delivery 1" } },
    { name = "an account is long silent", jobs = 2, accounts = 1, silence = 600000 },
    { name = "a silence ends at another moment", jobs = 1, silence = 400000 },
    { name = "one owner has every event and every failure", backlog = MOST_BACKLOG,
      jobs = MOST_JOBS, accounts = 1, gap = { 0, 0 }, pace = "most",
      faults = { "fail during apply 1 times 3", "fail during apply 5 times 3",
        "fail during apply 9 times 3" } },
    { name = "an account comes back after a year", jobs = 2, accounts = 1,
      closed_for = LONGEST_CLOSED },
    { name = "an account comes back after a crowd of others", backlog = MOST_BACKLOG, crowd = true,
      jobs = MOST_JOBS, accounts = MOST_JOBS, gap = { 0, 0 } },
    { name = "the workers idle for hours", jobs = 2, accounts = 1, lull = true },
    -- The dead owner, and what it leaves, have been idle for as long as its batch has taken.
    dies_late(100), dies_late(MOST_BACKLOG + MOST_JOBS),
    -- What was taken over needs the same care as what is new, and often has a loop of its own.
    { name = "a successor dies well into what it took over", accounts = 1, gap = { 0, 0 },
      faults = { "crash during apply 2", "crash during apply 6" } },
    { name = "what was taken over fails", accounts = 1, gap = { 0, 0 },
      faults = { "crash during apply 2", "fail during apply 3 times 3" } },
  },

  figures = figures,
  schedules = 1000,
  ranges = {
    jobs = { 1, MOST_JOBS, open = true },
    backlog = { 0, MOST_BACKLOG, open = true },
    crowd = { one_of = { true } },
    accounts = { 1, 40, open = true },
    gap = { 0, 2000, each = true, open = true },
    silence = { 0, 600000, open = true },
    closed_for = { 0, LONGEST_CLOSED, open = true },
    patrol = { 1, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash alice|bob|carol|dave before|during|after action", most = 2 },
    { "fail during apply", in_a_row = IN_A_ROW },
    "crash router before|during next_event restart 500ms",
  },
  most_faults = MOST_FAULTS,

  services = {
    next_event = bank.next_event,
    apply = ledger.service("applied", table.unpack(figures.apply)),
  },

  play = function(run)
    for _, stream in ipairs(bank.streams) do
      redis.call("XGROUP", "CREATE", stream, "bank", "$", "MKSTREAM")
    end
    local last_due = bank.plan(run)
    sim.task("audit", bank.follow_entries)
    sim.task("supervisor", supervise)
    cast.start("router")
    if run.lull then last_due = bank.put_off_the_last(LONGEST_LULL, LULL_STEPS) end
    sim.sleep(last_due)
    cast.finish { goal = is_done, deadline = figures.deadline }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "applied") end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "applied", why = bank.why_not_applied },
      check.through_group { what = "applied", group = "bank" },
      check.pending_drained { stream = "events:1" },
      check.pending_drained { stream = "events:2" },
      check.pending_drained { stream = "events:3" },
      title = "every event is applied and acknowledged",
      points = 2,
      hint = "each event goes into one of the three streams, comes out through the group, and "
        .. "needs its XACK. Who finishes one that failed, or that a dead owner had?",
    },
    check.all_of {
      check.order_per_key { what = "applied", by = "account" },
      { judge = bank.never_goes_back },
      title = "each account's events keep their order",
      points = 4,
      hint = "one account, one stream, one owner. Finish and XACK each entry before the next, "
        .. "beginning with those that are pending.",
    },
    { name = "one-stream", title = "an account keeps to one stream", judge = bank.keeps_its_stream,
      hint = "choose by the account alone, in a way that neither time nor a restart changes." },
    check.no_effect_twice {
      what = "applied",
      hint = "add an event to one stream, claim only from a dead owner, and XACK after apply.",
    },
    { name = "work-is-shared", title = "the accounts are spread over the streams",
      judge = bank.work_is_shared, hint = "one stream keeps the order, but uses only one worker." },
    check.no_busy_polling { most = figures.polls },
  },
}
