local cast = require "cast"
local check = require "check"
local dead = require "dead"
local ledger = require "ledger"

local figures = { mail = { 50, 200 }, attempts = 3, poisoned = 3, deadline = 90000, polls = 300 }
local policy = { stream = "jobs:dead", what = "sent", attempts = figures.attempts }

-- The setting poisons a job already, so the explorer's poisons can add up to too many.
local function is_fair()
  local count = 0
  for n = 1, #ledger.jobs do
    if sim.poisoned(n) then count = count + 1 end
  end
  return count <= figures.poisoned
end

return {
  title = "Give up on a poison message",
  hints = {
    "Workers crash and take turns, so a variable cannot count attempts. What does Redis count?",
    "The delivery count says how often the entry was handed out. After 3 attempts, give up: two "
      .. "commands, in the order that survives a crash between them.",
    'In Lua: if entry.deliveries >= 3 then redis.call("XADD", "jobs:dead", "*", '
      .. 'redis.flatten(entry.fields)); redis.call("XACK", "jobs", "mail", entry.id) else try '
      .. "to send it end"
      .. "\n\nIn Python:"
      .. '\n    mine = r.xpending_range("jobs", "mail", entry_id, entry_id, 1, me)'
      .. '\n    if mine and mine[0]["times_delivered"] > 3:'
      .. '\n        r.xadd("jobs:dead", fields)'
      .. '\n        r.xack("jobs", "mail", entry_id)'
      .. "\n        return",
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
    { name = "new jobs behind a spent one", jobs = 20, gap = { 1000, 1000 },
      faults = { "fail during send_mail times 60", "crash before XADD restart 500ms" } },
  },

  figures = figures,
  schedules = 2000,
  ranges = {
    jobs = { 1, 20, open = true },
    gap = { 0, 8000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    waited_ms = { 0, 60000 },
    backlog = { 1, 20, open = true },
    customers = { 1, 3 },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 500ms", most = 2 },
    { "fail during send_mail", in_a_row = 60, open = true },
    { "poison job 1", most = 3, in_a_row = 3 },
    "cue before command: lab",
  },
  most_faults = 5,
  is_fair = is_fair,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    if run.waited_ms or run.backlog then
      for _ = 1, math.min(run.backlog or 1, run.jobs) do ledger.add("jobs") end
      sim.sleep(run.waited_ms or 0)
    end
    cast.start_all { "alice", "bob" }
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return cast.is_drained("jobs", "mail") and dead.all_settled(policy) end,
      deadline = figures.deadline,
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
    check.no_effect_twice {
      what = "sent",
      hint = "claim only what has been idle for 5000 ms, and XACK a mail as soon as it is sent.",
    },
    check.all_of {
      check.pending_drained { stream = "jobs" },
      check.through_group { what = "sent", group = "mail" },
      title = "every entry is read from the group, and acknowledged",
      hint = "every entry comes from the group mail and needs its XACK. A copy in jobs:dead does "
        .. "not acknowledge the original.",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
