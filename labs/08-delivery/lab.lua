local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local team = require "team"

local figures = { rush = 60, fair_count = 10, most_lag = 2, deadline = 60000, polls = 300 }

-- The handout's task states these two.
local MAIL, AUDIT = { 300, 600 }, { 20, 80 }

-- How many jobs are there before any worker is.
local function backlog(run)
  return run.backlog or math.min(run.waiting, run.jobs)
end

return {
  title = "Share the work, and tell everyone",
  hints = {
    "A group hands each entry to one of its consumers. How many times must each job be handed out?",
    "Make one group for each role, not one for all and not one for each worker. The ID in XGROUP "
      .. "CREATE is where the group starts, and some jobs are there before it.",
    'In Lua: local group = role, and create it with redis.pcall("XGROUP", "CREATE", '
      .. '"jobs", group, "0").'
      .. "\n\nIn Python:"
      .. "\n    group = role"
      .. '\n    r.xgroup_create("jobs", group, id="0")  # inside the try',
  },

  setting = { jobs = 8, waiting = 4, gap = { 0, 300 } },
  story = { jobs = 6, waiting = 2 },
  directed = {
    { name = "a rush", jobs = figures.rush, waiting = figures.rush },
    { name = "a quiet day", jobs = 2, waiting = 0, gap = { 31000, 35000 } },
    { name = "audit falls behind", faults = { "pause carol|dave before XREADGROUP for 3s" } },
    { name = "mail falls behind", faults = { "pause alice before XREADGROUP for 3s" } },
  },

  figures = figures,
  schedules = 1200,
  ranges = {
    jobs = { 1, 150, open = true },
    backlog = { 0, figures.rush },
    gap = { 0, 8000, each = true, open = true },
    burst = { 2, 150, open = true },
    silence = { 0, 10 * 60000 },
    steady = { 0, 30000, open = true },
    steady_gap = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    "slow during effect for 1ms..3s",
    "pause before|after action for 1ms..3s",
    "cue before command: lab",
  },
  most_faults = 2,

  services = {
    send_mail = team.service("mail", ledger.service("sent", table.unpack(MAIL))),
    write_audit = team.service("audit", ledger.service("audited", table.unpack(AUDIT))),
  },

  play = function(run)
    cast.create_stream("jobs")
    for _ = 1, backlog(run) do
      ledger.add("jobs")
    end
    team.start(figures.most_lag)
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent", "audited") and cast.pending("jobs") == 0 end,
      deadline = figures.deadline,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      return prose.list(ledger.fate(job, "sent"), ledger.fate(job, "audited"))
    end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "sent", why = team.why_missed("mail") },
      check.nothing_lost { what = "audited", why = team.why_missed("audit") },
      title = "every job is sent and audited",
      points = 2,
      hint = "a group hands an entry to one consumer only, and none from before its start ID. "
        .. "Does each role get every entry, and go on reading?",
    },
    check.all_of {
      check.no_effect_twice { what = "sent" },
      check.no_effect_twice { what = "audited" },
      title = "no job is sent or audited twice",
      points = 2,
      hint = "every group gets every entry. One that is set back gets them again, and so does "
        .. "whoever takes over from a worker that is only slow.",
    },
    {
      name = "work-shared",
      title = "the mail workers share a rush",
      hint = "Redis does not deal entries out in turn. Whoever asks gets all that COUNT allows.",
      judge = function(run)
        if backlog(run) == figures.rush then return team.judge_shares(figures.rush) end
      end,
    },
    {
      name = "group-per-role",
      title = "each role has one group, and each worker its own name",
      hint = "the group says what the work is for, and the consumer name who is doing it.",
      judge = team.judge_groups,
    },
    check.pending_drained { stream = "jobs", hint = "each group needs an XACK of its own." },
    check.no_busy_polling { most = figures.polls },
  },
}
