local cast = require "cast"
local check = require "check"
local history = require "history"
local ledger = require "ledger"
local rules = require "rules"

local is_kept = history.is_kept

-- All is done, and whatever is an hour old within the first minute has gone.
local function is_tidy()
  for n, job in ipairs(ledger.jobs) do
    local must_go = ledger.jobs[n + 1] and job.born + rules.hour_ms < 60000
    if must_go and is_kept(job) then return false end
  end
  return ledger.all("sent") and cast.pending("jobs") == 0
end

return {
  title = "Keep an hour, and what is still needed",
  hints = {
    "An ID starts with the time at which its entry was added. Which ID is exactly an hour old, by "
      .. "the server's clock?",
    "XTRIM with MINID removes what is older than an ID, whoever still needs it. One more word "
      .. "makes it ask every group first. Trim on every turn of the loop, also when no mail came.",
    'local now_ms = redis.call("TIME")[1] * 1000; '
      .. 'redis.call("XTRIM", "jobs", "MINID", now_ms - 3600000, "ACKED")',
  },

  -- How old each entry is at the start, in seconds. The rest come after 3 s, one a second.
  setting = { jobs = 7, ages = { 10000, 7000, 5000, 3700, 3590, 3300 } },
  story = { stalls = { { at = 2, ms = 12000 }, { at = 1, ms = 8000, holding = true } } },
  directed = {
    { name = "audit is away", stalls = { { at = 3, ms = 50000 }, {} } },
    { name = "another group is away", stalls = { {}, { at = 1, ms = 50000 } } },
    { name = "an old entry is pending", stalls = { {}, { at = 2, ms = 50000, holding = true } } },
    { name = "the server's clock is behind", faults = { "clock at 0s by -20m" } },
    { name = "the server's clock is ahead", faults = { "clock at 0s by 20m" } },
    { name = "a quiet hour", jobs = 4, ages = { 3555, 3550, 3400 }, stalls = { {}, {} } },
    { name = "a busy hour", jobs = 13, stalls = { {}, {} },
      ages = { 9000, 3000, 2900, 2800, 2700, 2600, 2500, 2400, 2300, 2200, 2100, 2000 } },
    { name = "a batch is pending",
      stalls = { { at = 1, ms = 50000, holding = true, batch = 3 }, {} } },
    { name = "mail keeps coming", jobs = 42, ages = { 3594, 3000 }, stalls = { {}, {} } },
    { name = "the oldest need is not in the group that lags most", stalls = {
      { at = 1, ms = 50000, holding = true, batch = 4, keeps = 1 }, { at = 3, ms = 50000 } } },
    { name = "all are old", jobs = 12, stalls = { {}, {} },
      ages = { 9000, 8500, 8000, 7500, 7000, 6500, 6000, 5500, 5000, 4500, 4000, 3000 } },
  },
  faults = { "crash before|during|after action restart 500ms" },
  most_faults = 2,

  services = { send_mail = ledger.service("sent", 100, 300) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "0", "MKSTREAM")
    for n = 1, math.min(run.jobs, #run.ages) do history.add(run.ages[n] * 1000) end
    local stall_ms = history.start_readers(run)
    cast.start("alice")
    sim.sleep(2000)
    for _ = #run.ages + 1, run.jobs do
      sim.sleep(1000)
      history.add(0)
    end
    sim.sleep(stall_ms)
    cast.finish { goal = is_tidy, deadline = 90000 }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local told = { ledger.fate(job, "sent") }
      for i, group in ipairs(history.groups) do
        told[i + 1] = ledger.fate(job, "read by " .. group)
      end
      return table.concat(told, ", ") .. (is_kept(job) and ", kept" or ", removed")
    end)
  end,

  checks = {
    check.nothing_lost { what = "sent", title = "every mail is sent",
      why = function(job) return is_kept(job) and "It is still there." or "It was removed." end,
      hint = "your own group can be an hour behind too." },
    check.new({ name = "spares-groups", title = "no group loses an entry" }, { points = 3,
      hint = "a group needs what is pending and what is unread. How many groups are there?",
    }, rules.spares_groups),
    check.new({ name = "keeps-an-hour", title = "the last hour is kept" }, {
      hint = "IDs are in milliseconds, on the server's clock. TIME tells it, in seconds.",
    }, rules.keeps_an_hour),
    check.new({ name = "trims-in-time", title = "what nobody needs is removed" }, { progress = true,
      hint = "do you trim by the server's clock, without ~, and whether or not mail comes?",
    }, rules.trims_in_time),
    check.pending_drained { stream = "jobs", group = "mail", hint = "a sent mail needs its XACK." },
    check.no_busy_polling {},
  },
}
