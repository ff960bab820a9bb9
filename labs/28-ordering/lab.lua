local bank = require "bank"
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local figures = { apply = { 100, 300 }, replaced_in = 1000, deadline = 60000,
  many_accounts = bank.many_accounts, share = bank.share, polls = 300 }

local WORKERS = { "alice", "bob", "carol", "dave", "erin", "frank", "grace" }

-- Gives each stream an owner, and a new one whenever that one has died.
local function supervise()
  local owners, hired = {}, 0
  while true do
    for n, stream in ipairs(bank.streams) do
      if WORKERS[hired + 1] and (not owners[n] or sim.state(owners[n]) == "crashed") then
        hired = hired + 1
        owners[n], bank.stream_of[WORKERS[hired]] = WORKERS[hired], stream
        cast.start(owners[n], stream)
      end
    end
    sim.sleep(sim.run().patrol)
  end
end

local function is_done()
  for _, stream in ipairs(bank.streams) do
    if cast.pending(stream, "bank") > 0 then return false end
  end
  return ledger.all("applied")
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

  -- The supervisor looks for dead workers every `patrol` ms.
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
  },

  figures = figures,
  ranges = {
    jobs = { 1, 40, open = true },
    accounts = { 1, 40, open = true },
    gap = { 0, 2000, each = true, open = true },
    silence = { 0, 60000, open = true },
    patrol = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash alice|bob|carol|dave before|during|after action", most = 2 },
    { "fail during apply", in_a_row = 3 },
    "crash router before|during next_event restart 500ms",
  },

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
    sim.sleep(last_due)
    cast.finish { goal = is_done, deadline = figures.deadline }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "applied") end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "applied" },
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
    check.no_effect_twice {
      what = "applied",
      hint = "add an event to one stream, claim only from a dead owner, and XACK after apply.",
    },
    { name = "work-is-shared", title = "the accounts are spread over the streams",
      judge = bank.work_is_shared, hint = "one stream keeps the order, but uses only one worker." },
    check.no_busy_polling { most = figures.polls },
  },
}
