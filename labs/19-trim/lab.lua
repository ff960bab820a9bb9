local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local log = require "log"
local say = require "say"

local figures = { mail = { 50, 200 }, report = 20, deadline = 60000, polls = 300,
  log = { log.least, log.most } }

-- Whether the operator has trimmed the job's entry, by this step if one is given.
local function is_trimmed(job, step)
  local trim = check.last(job, step, "trimmed")
  return trim ~= nil and trim.actor ~= "alice"
end

-- An entry that is trimmed before anyone reads it leaves the worker nothing to go by.
local function is_settled(job)
  return job.effects.sent or job.effects.reported
    or is_trimmed(job) and not check.last(job, nil, "delivered")
end

local function is_over()
  for _, job in ipairs(ledger.jobs) do
    if not is_settled(job) then return false end
  end
  return cast.pending("jobs", "mail") == 0 and not log.judge_lines() and not log.judge_fresh()
end

local function why_lost(job)
  local removal = check.last(job, nil, "trimmed", "deleted")
  if not removal then return check.whereabouts(job) end
  if removal.actor == "alice" then
    return say "alice herself removed it from jobs.", { step = removal.step }
  end
  return say "The operator trimmed it while it was pending, and it was never reported."
end

local function no_false_report()
  for _, job in ipairs(ledger.jobs) do
    local report = ledger.effects(job, "reported")[1]
    if report and not is_trimmed(job, report.step) then
      return say("{job} was reported lost, but no operator had trimmed it.", { job = job.key }),
        check.blame(job, report)
    end
  end
end

local function no_claims()
  local claim = sim.distinct("XCLAIM", "XAUTOCLAIM")[1]
  if claim then
    return say("alice used {command}, which drops an entry with no body unreported.", claim), claim
  end
end

return {
  title = "Trim, and notice what it costs",
  hints = {
    "A trim does not look at pending lists, and ~ does not promise a length. What does each leave?",
    "An entry without fields needs report_lost(id), and only then its XACK. MAXLEN ~ 10 "
      .. "goes between the key and the * of XADD. Only Redis knows how long the log is.",
    'In Lua: redis.call("XADD", "log", "MAXLEN", "~", 10, "*", "job", entry.fields.job), '
      .. 'and then show_length(redis.call("XLEN", "log")).'
      .. "\n\nIn Python:"
      .. '\n    r.xadd("log", {"job": fields["job"]}, maxlen=10, approximate=True)'
      .. '\n    streamlab.show_length(r.xlen("log"))',
  },

  -- alice died holding `held` of the jobs, or `history` jobs however few `jobs` is. The operator
  -- then trimmed `gone` of them.
  setting = { jobs = 6, held = 3, gone = 1, lines = 12, gap = { 0, 300 } },
  story = { jobs = 8, held = 4, gone = 2, lines = 17 },
  directed = {
    { name = "an empty log", jobs = 25, held = 0, lines = 0 },
    { name = "whole pages are gone", jobs = 26, held = 25, gone = 22 },
    { name = "a backlog", jobs = 40, held = 0, gap = { 0, 0 } },
    { name = "a crash in a report", faults = { "crash during report_lost restart 500ms" } },
    { name = "a trim while she is down", held = 0, jobs = 2,
      faults = { "crash during send_mail restart 1s", "do at 800ms: XTRIM jobs MAXLEN 0" } },
    { name = "a crash, and no trim", held = 0, jobs = 1,
      faults = { "crash during send_mail restart 500ms" } },
    { name = "crashes on a full log", lines = 17,
      faults = { "crash after XADD times 3 restart 500ms" } },
  },

  figures = figures,
  schedules = 2000,
  ranges = {
    jobs = { 1, 60, open = true },
    history = { 0, 25 },
    gone = { 0, 25 },
    lines = { 0, 17 },
    gap = { 0, 3000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    pace = ledger.paces,
  },
  faults = {
    {
      "crash before|during|after action restart 0s..1s",
      "do before|during|after action: XTRIM jobs MAXLEN 0",
      "do before|after action: XTRIM jobs MAXLEN 2",
      most = 3,
      in_a_row = 3,
    },
    "cue before|after command: lab",
  },

  services = {
    send_mail = ledger.service("sent", table.unpack(figures.mail)),
    show_length = log.show_length,
    report_lost = function(id)
      local job = ledger.by_id(id) or sim.reject("it takes the ID of an entry of jobs")
      sim.work(figures.report, job.key)
      ledger.record(job, "reported")
    end,
  },

  play = function(run)
    log.create(run.lines)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    local held = run.history or math.min(run.held, run.jobs)
    if held > 0 then
      ledger.leave_pending("jobs", "mail", "alice", held)
      redis.call("XTRIM", "jobs", "MAXLEN", math.max(held - run.gone, 0))
    end
    cast.start("alice")
    ledger.produce("jobs", run)
    cast.finish { goal = is_over, deadline = figures.deadline, restart = { "alice" } }
  end,

  outcome = function()
    local lines = ledger.outcome(function(job)
      return job.effects.reported and "reported lost" or ledger.fate(job, "sent")
    end)
    lines[#lines + 1] = log.judge_length() and "log: NOT within its limits"
      or "log: within its limits"
    lines[#lines + 1] = log.judge_dashboard() and "dashboard: WRONG" or "dashboard: the true length"
    return lines
  end,

  checks = {
    check.all_of {
      title = "every mail is sent or reported lost",
      points = 2,
      hint = "a trimmed job's last trace is its pending entry. Read it with XREADGROUP, and "
        .. "report it before you let it go.",
      check.nothing_lost { what = "sent", except = is_settled, why = why_lost },
      check.through_group { what = "sent", group = "mail" },
      { judge = no_claims },
    },
    check.all_of {
      name = "no-false-alarm",
      title = "no job is reported without cause, or sent twice",
      hint = "report an entry only if it has no .fields. Send it only if it has, then XACK it.",
      check.no_effect_twice { what = "sent" },
      { judge = no_false_report },
    },
    check.pending_drained { stream = "jobs", hint = "with or without a body, XACK each entry." },
    check.all_of {
      name = "log-capped",
      title = "the log has a line for each mail, and keeps the last 10 to 20",
      hint = "XADD log MAXLEN ~ 10 * job ... adds a line and trims the log in one command.",
      { judge = log.judge_length },
      { judge = log.judge_lines },
      { judge = log.judge_cap },
    },
    {
      name = "true-length",
      title = "the dashboard shows the log's true length",
      points = 2,
      hint = "~ removes whole storage nodes only. After each line, XLEN says what is left.",
      judge = log.judge_dashboard,
    },
    check.no_busy_polling { most = figures.polls },
  },
}
