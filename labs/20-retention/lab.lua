local cast = require "cast"
local check = require "check"
local history = require "history"
local ledger = require "ledger"
local prose = require "prose"
local rules = require "rules"
local say = require "say"

local figures = { mail = { 100, 300 }, deadline = 90000, tidy = rules.tidy_ms, polls = 300,
  clock = 20 * 60000 }

local is_kept = history.is_kept

-- All is done, and whatever is an hour old after `soon_ms` has gone.
local function is_tidy(soon_ms)
  if cast.pending("jobs") > 0 or not ledger.all("sent") then return false end
  for _, group in ipairs(history.groups) do
    if not ledger.all(history.read_by(group)) then return false end
  end
  for n, job in ipairs(ledger.jobs) do
    local must_go = ledger.jobs[n + 1] and job.born + rules.hour_ms < soon_ms
    if must_go and is_kept(job) then return false end
  end
  return true
end

local function why_unsent(job)
  return is_kept(job) and check.whereabouts(job, "mail") or say "It was removed."
end

-- A trim that is a few ms early shows only if an entry is just short of an hour old. Many workers
-- trim when a mail is done, so some schedules have entries come of age as one is being finished.
local close_mail_ms = 55000

local function draw_close_ms(run)
  if run.ripening and not run.silence and sim.draw("close", 1, 1, 3) == 1 then
    local mail = { n = history.backlog(run) + 1 }
    return close_mail_ms + ledger.duration(mail, "sent", table.unpack(figures.mail))
  end
end

-- A time that is rounded to the nearest second is early only in the second half of a second, and
-- surely so for an entry that comes of age in that second's last ms. This schedule has one such
-- entry in each of ten seconds, starting at `from`. Three of them span any timer that is in time,
-- and a skew of half a second moves its trims into the other half.
local function last_moments(plan)
  local ages, from, skew = {}, plan.from, plan.skew
  for n = 1, 10 do ages[n] = (rules.hour_ms - (from + n) * 1000 + 1 + (skew or 0)) / 1000 end
  ages[11] = 3000
  return { name = plan.name, jobs = #ages, ages = ages, skew = skew, stalls = { {}, {} } }
end

return {
  title = "Keep an hour, and what is still needed",
  hints = {
    "An ID starts with the time at which its entry was added. Which ID is exactly an hour old, by "
      .. "the server's clock?",
    "XTRIM with MINID removes what is older than an ID, whoever still needs it. One more word "
      .. "makes it ask every group first. Trim every few seconds, whether or not mail comes.",
    'In Lua: start with id = (redis.call("TIME")[1] - 3600) * 1000 .. "-0". Lower it to each '
      .. "last-delivered-id in XINFO GROUPS, so that Redis need not walk through a stalled group's "
      .. 'backlog. Then redis.call("XTRIM", "jobs", "MINID", id, "ACKED").'
      .. "\n\nIn Python:"
      .. '\n    hour_old = f"{(r.time()[0] - 3600) * 1000}-0"'
      .. '\n    positions = [group["last-delivered-id"] for group in r.xinfo_groups("jobs")]'
      .. '\n    keep = min([hour_old, *positions], key=lambda i: [int(n) for n in i.split("-")])'
      .. '\n    r.execute_command("XTRIM", "jobs", "MINID", keep, "ACKED")',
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
    last_moments { name = "1 ms short, from 20 s", from = 20 },
    last_moments { name = "1 ms short, from 30 s", from = 30 },
    last_moments { name = "1 ms short, from 40 s", from = 40 },
    last_moments { name = "1 ms short, from 20 s, skewed", from = 20, skew = 500 },
    last_moments { name = "1 ms short, from 30 s, skewed", from = 30, skew = 500 },
    last_moments { name = "1 ms short, from 40 s, skewed", from = 40, skew = 500 },
    { name = "old entries are done, and a later one is pending",
      stalls = { { at = 4, ms = 50000, holding = true }, {} } },
  },

  figures = figures,
  schedules = 2000,
  ranges = {
    jobs = { 1, 80, open = true },
    backlog = { 0, 12 },
    age = { 0, 3 * rules.hour_ms, each = true },
    ripening = { 0, 12 },
    gap = { 1000, 6000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    stall = { 0, 50000, each = true },
    latest_stall = { 1, 12, open = true },
    batch = { 2, 12, open = true },
    skew = { one_of = { -figures.clock, figures.clock, -1500, 500 } },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 500ms", most = 2 },
    "cue before command: audit",
    "cue before command: billing",
    "cue before command: search",
    "cue before command: stats",
    "cue before command: fraud",
  },

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    local silence = run.silence or 0
    local soon_ms = math.max(60000, silence - figures.tidy) -- before mail ends the silence
    if run.skew then redis.call("SIM", "CLOCK", run.skew .. "ms") end
    redis.call("XGROUP", "CREATE", "jobs", "mail", "0", "MKSTREAM")
    local close_ms = draw_close_ms(run)
    history.add_backlog(run, soon_ms, close_ms)
    local stall_ms = history.start_readers(run)
    cast.start("alice")
    sim.sleep(close_ms and close_mail_ms or 2000 + silence)
    if close_ms then history.add(0) end
    for n = #ledger.jobs + 1, run.jobs do
      sim.sleep(run.gap and ledger.draw("gap", n, run.gap) or 1000)
      history.add(0)
    end
    sim.sleep(stall_ms)
    cast.finish { goal = function() return is_tidy(soon_ms) end, deadline = figures.deadline }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local told = { ledger.fate(job, "sent") }
      for i, group in ipairs(history.groups) do
        told[i + 1] = ledger.fate(job, history.read_by(group))
      end
      told[#told + 1] = is_kept(job) and say("kept") or say("removed")
      return prose.list(table.unpack(told))
    end)
  end,

  checks = {
    check.all_of {
      title = "every mail is sent",
      hint = "read through the group, your history first. Your group can be an hour behind too.",
      check.nothing_lost { what = "sent", why = why_unsent },
      check.through_group { what = "sent", group = "mail" },
    },
    check.all_of {
      name = "spares-groups",
      title = "no group loses an entry",
      points = 3,
      hint = "each group needs what it has pending and what it has not read, and can read on "
        .. "between two of your commands. How many groups are there?",
      { judge = rules.leaves_others_alone },
      { judge = rules.spares_groups },
    },
    check.new({ name = "keeps-an-hour", title = "the last hour is kept" }, {
      hint = "IDs are in milliseconds, on the server's clock. TIME tells it: round down.",
    }, rules.keeps_an_hour),
    check.new({ name = "trims-in-time", title = "what nobody needs is removed" }, { progress = true,
      hint = "do you trim by the server's clock, without ~, and whether or not mail comes?",
    }, rules.trims_in_time),
    check.pending_drained { stream = "jobs", group = "mail", hint = "a sent mail needs its XACK." },
    check.no_busy_polling { most = figures.polls },
  },
}
