local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local figures = { mail = { 100, 400 }, deadline = 60000, polls = 300 }
local no_excuses = {}
local LATEST_COPY = 400 * 86400000
local SETTLED = 1500 -- ms for the last mails, and for a worker that crashed in one to be back

-- Every third job is for the same customer as the one before it.
local function repeat_customer(job)
  if job.n % 3 == 0 then job.fields.to = ledger.jobs[job.n - 1].fields.to end
end

local function step_clock(ms)
  sim.fault(("clock at %dms by %dms"):format(sim.elapsed() + 1, ms))
  sim.sleep(2)
end

-- The producer adds job number run.doubled again, run.later ms after the last job. By the server's
-- clock it is run.aged ms later still.
local function add_copy(run)
  sim.wait(run.later)
  if run.aged then step_clock(run.aged) end
  local job = ledger.jobs[run.doubled]
  if job then ledger.add_again("jobs", job) end
end

-- Or it adds again the job that a fault has left pending, so that both entries are in play at once.
-- By the server's clock that is run.overtakes ms later, when a lock may have expired.
local function overtake(run)
  sim.wait(SETTLED)
  local left = redis.pending(sim.peek("XPENDING", "jobs", "mail", "-", "+", 1))[1]
  step_clock(run.overtakes)
  ledger.add_again("jobs", left and ledger.by_id(left.id) or ledger.jobs[#ledger.jobs])
end

return {
  title = "At least once in, exactly one effect",
  hints = {
    "A worker can die between any two of its lines. Who can send a mail and remember that it did, "
      .. "in one step?",
    "Let send_mail do the remembering: give it a key. It must be the same for every delivery and "
      .. "every copy of a job, and differ between jobs. Is the entry's ID? Is the address?",
    "In Lua: call send_mail(entry.fields, entry.fields.job), and then XACK, whatever it "
      .. "returned."
      .. "\n\nIn Python:"
      .. '\n    streamlab.send_mail(fields, key=fields["job"])'
      .. '\n    r.xack("jobs", "mail", entry_id)',
  },

  setting = { jobs = 6, gap = { 0, 300 }, doubled = 2, later = 100 },
  story = { faults = { "crash after send_mail 4 restart 500ms" } },
  directed = {
    { name = "a crash after the mail", jobs = 1,
      faults = { "crash after send_mail restart 500ms" } },
    { name = "a crash in mid-mail", jobs = 1, faults = { "crash during send_mail restart 500ms" } },
    { name = "a pause in mid-mail", jobs = 1, faults = { "pause during send_mail for 12s" } },
    { name = "a late copy", jobs = 1, doubled = 1, later = 90000 },
    { name = "a copy 400 days later", jobs = 1, doubled = 1, later = 10000,
      faults = { "clock at 5s by 9600h" } },
    { name = "a copy after midnight", jobs = 1, doubled = 1, later = 20000, to_midnight = 10000 },
    { name = "the owner wakes just after its successor has died", jobs = 1,
      faults = { "pause after delivery for 6s", "crash during send_mail restart 500ms" } },
    { name = "a copy overtakes a mail that was sent", jobs = 1, overtakes = LATEST_COPY,
      faults = { "crash after send_mail restart 500ms", "pause after delivery 2 for 1s" } },
    { name = "three crashes on one job", jobs = 1,
      faults = { "crash during send_mail 1|2|3 restart 500ms" } },
  },

  figures = figures,
  schedules = 3000,
  ranges = {
    jobs = { 1, 30, open = true },
    gap = { 0, 8000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    doubled = { 0, 3, open = true },
    later = { 0, 90000, open = true },
    aged = { 1, LATEST_COPY },
    overtakes = { 1, LATEST_COPY },
    to_midnight = { 1, 20000, open = true },
    customers = { 1, 3 },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 500ms",
      "pause before|during|after action for 1ms..12s", most = 3 },
    "cue before command: lab",
  },

  services = { send_mail = ledger.keyed_service("sent", table.unpack(figures.mail)) },

  play = function(run)
    if run.to_midnight then cast.begin_before_midnight(run.to_midnight) end
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    cast.start_all { "alice", "bob" }
    ledger.produce("jobs", run, repeat_customer)
    if run.overtakes then overtake(run) else add_copy(run) end
    cast.finish {
      goal = function() return ledger.all("sent") and cast.is_drained("jobs", "mail") end,
      deadline = figures.deadline,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent", no_excuses) end)
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      title = "every mail is sent",
      points = 3,
      hint = "a mark, a lock or an XACK that comes before the mail outlives a crash, and a key "
        .. "that two jobs share hides the second. And who claims what a worker left?",
    },
    check.no_effect_twice {
      what = "sent",
      excuses = no_excuses,
      title = "no mail is sent twice, whatever happens",
      points = 3,
      hint = "only send_mail can send and remember in one step. Does it get the same key for every "
        .. "delivery and every copy of a job?",
    },
    check.all_of {
      check.pending_drained { stream = "jobs" },
      check.through_group { what = "sent", group = "mail" },
      title = "every entry is read from the group, and acknowledged",
      hint = "every entry comes from the group mail and needs its XACK, a duplicate too.",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
