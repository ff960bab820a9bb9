local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local figures = { mail = { 100, 400 }, min_idle = 5000, deadline = 30000, polls = 300 }

-- The handout promises that the mails waiting at one time take less than the min-idle-time
-- together, so that a batch of any size is safe. A slow mail in a crowd would break that.
local function is_fair()
  local extra, is_any_slow = {}, false
  for _, setback in ipairs(sim.setbacks()) do
    for _, call in ipairs(setback.fault == "slow" and sim.events("service") or {}) do
      if call.actor == setback.actor and call.time == setback.time then
        extra[call.job], is_any_slow = (extra[call.job] or 0) + setback.ends - setback.time, true
      end
    end
  end
  if not is_any_slow then return true end

  local waiting = {}
  for _, job in ipairs(ledger.jobs) do
    local total = 0
    waiting[job] = true
    for other in pairs(waiting) do
      local sent = ledger.effects(other, "sent")[1]
      if sent and sent.time < job.added then
        waiting[other] = nil
      else -- with 20 ms for the commands around it
        total = total + ledger.duration(other, "sent", table.unpack(figures.mail)) + 20
          + (extra[other.key] or 0)
      end
    end
    if total >= figures.min_idle then return false end
  end
  return true
end

-- An entry that is not quite idle enough at one sweep waits for the next. So sweeps that are a
-- little less than the deadline apart are too rare, but only for a crash in the 5 s before one.
local function crash_before_a_sweep(ms)
  return { name = "a crash just before a rare sweep", jobs = 1, gap = { ms, ms },
    faults = { "crash after delivery" } }
end

return {
  title = "Claim a dead worker's jobs",
  hints = {
    "A dead worker's entries stay pending for ever. Which command lists them, and how idle?",
    "On every turn of the loop, ask XPENDING for entries with IDLE 5000, and XCLAIM each with the "
      .. "same min-idle-time. Another worker may be quicker: go by what XCLAIM returns.",
    'In Lua: for _, p in ipairs(redis.pending(redis.call("XPENDING", "jobs", "mail", '
      .. '"IDLE", 5000, "-", "+", 10))) do handle(redis.call("XCLAIM", "jobs", "mail", me, '
      .. "5000, p.id)) end"
      .. "\n\nIn Python:"
      .. '\n    for p in r.xpending_range("jobs", "mail", min="-", max="+", count=10, idle=5000):'
      .. '\n        handle(r.xclaim("jobs", "mail", me, 5000, [p["message_id"]]))',
  },

  setting = { jobs = 10, gap = { 0, 1500 }, most_waiting = 11 },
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
    { name = "a crash after a long silence", jobs = 1, silence = 10 * 60000,
      faults = { "crash after delivery" } },
    { name = "a slow claim on a busy day", jobs = 1, steady = 15000, steady_gap = 150,
      most_waiting = 6, faults = { "crash after delivery", "slow during XCLAIM for 6s" } },
    { name = "a slow claim of the rest of a batch", gap = { 0, 0 },
      faults = { "crash during send_mail 4", "slow during XCLAIM 2|3 for 6s" } },
    { name = "a slow claim gets only part of a batch", gap = { 0, 0 }, pace = "least",
      faults = { "crash during send_mail 4|8", "slow during XCLAIM for 6s" } },
    crash_before_a_sweep(21500),
    crash_before_a_sweep(22500),
    crash_before_a_sweep(23500),
    crash_before_a_sweep(26500),
  },

  figures = figures,
  ranges = {
    jobs = { 1, 11, open = true },
    gap = { 0, 8000, each = true, open = true },
    burst = { 2, 11, open = true },
    silence = { 0, 10 * 60000 },
    steady = { 0, 45000, open = true },
    steady_gap = { 50, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action", most = 2 },
    "slow during send_mail for 1ms..4s",
    { "slow during XCLAIM for 1ms..6s", in_a_row = 3, open = true },
    "cue before command: lab",
  },
  most_faults = 4,
  is_fair = is_fair,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    cast.start_all { "alice", "bob", "carol" }
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") and cast.pending("jobs", "mail") == 0 end,
      deadline = figures.deadline,
      settle = 6000, -- long enough for one more round of claims
    }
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
      hint = "a dead worker never returns, and can die at any time. Who looks at what it left, "
        .. "both when no job comes and when jobs never stop?",
    },
    check.no_effect_twice {
      what = "sent",
      title = "a live worker keeps its job",
      points = 2,
      hint = "in what unit is min-idle-time? And does the worker go by what the claim returned?",
    },
    check.least_idle {
      ms = figures.min_idle,
      hint = "the idle time in the claim itself is what stops two workers from both taking a job.",
    },
    check.all_of {
      check.works_on_its_own { what = "sent" },
      check.through_group { what = "sent", group = "mail" },
      hint = "send only what the group mail hands you. An empty reply from XCLAIM means that "
        .. "somebody else was quicker.",
    },
    check.pending_drained {
      stream = "jobs",
      hint = "an entry stays pending until its XACK. If its worker is dead, who claims it?",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
