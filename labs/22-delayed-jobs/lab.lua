local cast = require "cast"
local check = require "check"
local downstream = require "downstream"
local ledger = require "ledger"
local rules = require "rules"
local say = require "say"

local figures = { deadline = 40000, late = rules.late_ms, polls = 300 }
local longest_gap_ms = 5000

-- Waits until the schedulers have just fallen still, or else for 10 s.
local function await_lull()
  local step, still_ms = sim.step(), nil
  for _ = 1, 100 do
    sim.sleep(100)
    still_ms = sim.step() > step and 0 or still_ms and still_ms + 100
    step = sim.step()
    if still_ms == 600 then return end
  end
end

-- When a request is due. The one that ends a silence is mostly due at once, and comes just after a
-- poll: that is the hardest for a scheduler that has slowed down meanwhile.
local function draw_due(run, job, waited_ms)
  local ends_silence = run.silence and waited_ms > longest_gap_ms
  if ends_silence and sim.draw("due at once", job.n, 1, 4) > 1 then
    if waited_ms >= run.silence then await_lull() end -- or else a cue has chosen the moment
    return sim.now()
  end
  return sim.now() + ledger.draw("delay", job.n, run.delay)
end

return {
  title = "Send it later",
  hints = {
    "Do not wait for one request with others behind it. Where can a request be put by, so that "
      .. "Redis can tell you which are due?",
    "On reading a request, ZADD its ID with its due time as the score. On each turn, ask "
      .. "ZRANGEBYSCORE for what is due, and move it. What if you crash between two commands?",
    "Two transactions. MULTI, ZADD, XACK, EXEC. And, until nothing is due: WATCH delayed, "
      .. "ZRANGEBYSCORE delayed -inf now LIMIT 0 1, XRANGE for the fields, MULTI, ZREM, XADD, "
      .. "EXEC. Look at EXEC's replies: a command that failed does not undo the other.",
  },

  -- A request is due after `delay` ms, or at the time that `due_at` gives for it. With
  -- `together`, it is due at the same time as the one before, unless that has passed.
  setting = { jobs = 4, gap = { 0, 1000 }, delay = { 0, 5000 }, most_waiting = 20 },
  story = { jobs = 5, due_at = { 20000, 16000, 12000, 8000, 8000 },
    faults = { "crash after XADD restart 500ms" } },
  directed = {
    { name = "the last is due first", jobs = 4, gap = { 1000, 1000 },
      due_at = { 40000, 40000, 40000, 5000 } },
    { name = "all at once", jobs = 20, gap = { 0, 0 }, delay = { 2000, 2000 } },
    { name = "a crash in the move", jobs = 1, faults = { "crash before XADD restart 500ms" } },
    { name = "two race to move it", jobs = 1, faults = { "pause before XADD for 4s" } },
    { name = "sent before it is acknowledged", jobs = 1, delay = { 0, 0 },
      faults = { "pause after ZADD for 4s", "crash before ack restart 500ms" } },
    { name = "many are due between two polls", jobs = 20, gap = { 0, 0 },
      delay = { 10500, 10500 } },
    { name = "two for one address", jobs = 2, due_at = { 5000, 8000 }, to = "ann@example.com" },
    { name = "a crash with a batch in hand", jobs = 20, gap = { 0, 0 }, delay = { 2000, 2000 },
      faults = { "crash after delivery restart 500ms" } },
  },

  figures = figures,
  schedules = 2000,
  ranges = {
    jobs = { 1, 20 },
    gap = { 0, longest_gap_ms, each = true, open = true },
    delay = { 0, 40000, each = true },
    together = { one_of = { true } },
    to = { one_of = { "ann@example.com" } },
    silence = { 0, 10 * 60000 },
    steady = { 0, 30000, open = true },
    steady_gap = { 250, 2000, open = true },
  },
  faults = {
    { "crash before|during|after command restart 500ms", "pause before|after command for 1ms..4s",
      most = 2 },
    "cue before|after command: lab",
  },

  play = function(run)
    redis.call("XGROUP", "CREATE", "requests", "scheduler", "$", "MKSTREAM")
    downstream.start { name = "mailer", stream = "jobs", what = "sent" }
    cast.start_all { "alice", "bob" }
    local began, last_came, last_due = sim.now(), sim.now(), 0
    ledger.produce("requests", run, function(job)
      local due = run.due_at and began + run.due_at[job.n]
        or draw_due(run, job, sim.now() - last_came)
      last_came = sim.now()
      if run.together and last_due >= sim.now() then due = last_due end
      job.fields.to = run.to or job.fields.to
      job.fields.due, last_due = tostring(due), math.max(last_due, due)
    end)
    sim.sleep(math.max(0, last_due - sim.now()))
    cast.finish {
      goal = function() return ledger.all("sent") and cast.pending("requests") == 0 end,
      deadline = figures.deadline,
      settle = rules.late_ms,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local sent = ledger.effects(job, "sent")[1]
      local fate = ledger.fate(job, "sent", {})
      if sent and sent.time < rules.due_ms(job) then return say("{fate} EARLY", { fate = fate }) end
      return fate
    end)
  end,

  checks = {
    downstream.nothing_lost { what = "sent", title = "every mail is sent",
      why = function() return say "Nobody added it to the stream jobs." end,
      hint = "between any two of your commands, is the request still on record in Redis? Can "
        .. "another request replace it?" },
    check.new({ name = "not-early", title = "no mail is sent before it is due" }, { progress = true,
      hint = "`due` is in ms, and an entry is read at once, whatever its ID." }, rules.not_early),
    check.new({ name = "not-late", title = "a mail is sent within 3 s of its time" }, { points = 2,
      hint = "what is the scheduler doing while this request waits?" }, rules.not_late),
    downstream.no_effect_twice { what = "sent", title = "no mail is sent twice", points = 2,
      hint = "is each move one transaction? And what stops both schedulers from making it?" },
    check.all_of {
      hint = "read each request with XREADGROUP, and give it its XACK.",
      check.pending_drained { stream = "requests" },
      { judge = rules.through_group },
    },
    check.no_busy_polling { most = figures.polls },
  },
}
