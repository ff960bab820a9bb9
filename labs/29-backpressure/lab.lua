local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local office = require "office"
local say = require "say"

local figures = { mail = office.mail_ms, deadline = 60000, most_waiting = 20, polls = 300 }

local handed = 0

local function next_job()
  local job = ledger.jobs[handed + 1]
  office.has_run_out = not job
  while not job do sim.sleep(3600000) end
  sim.work(2, job.key)
  handed = handed + 1
  return job.fields
end

local function is_cancelled(job)
  return job.is_cancelled
end

local function is_done()
  for _, job in ipairs(ledger.jobs) do
    if not (job.effects.sent or job.is_cancelled) then return false end
  end
  return true
end

local function why_not_sent(job)
  if not job.id and job.garbled_as then
    return say("It was added as {garbled_as}, but not with the fields that it came with.", job),
      { stream = "jobs", id = job.garbled_as }
  end
  if not job.id then return check.whereabouts(job), { because = sim.events("deleted") } end
  local removal = check.last(job, nil, "trimmed", "deleted")
  if not removal then return check.whereabouts(job, "mail") end
  return say("{actor} removed it before the worker had read it.", removal), { step = removal.step }
end

-- The run allows for every delay that could come. A mail is allowed only those that did.
local function sent_in_time()
  for _, job in ipairs(ledger.jobs) do
    local event = ledger.effects(job, "sent")[1]
    if event and event.time > figures.deadline then
      local allowed = figures.deadline
      for _, delay in ipairs(office.delays) do
        if delay.time < event.time then allowed = allowed + delay.ms end
      end
      if event.time > allowed then
        return say("{job} was sent only after {took} s, and {allowed} s are allowed.",
          { job = job.key, took = event.time / 1000, allowed = allowed / 1000 }),
          check.blame(job, event)
      end
    end
  end
end

-- What explains an XADD too many: a cancellation, and what the producer last asked.
local function grounds_of(added)
  local grounds, asked = sim.events("deleted"), nil
  for _, event in ipairs(sim.commands()) do
    if event.step >= added.step then break end
    if event.actor == added.actor and event.command ~= "XADD" then asked = event end
  end
  return { asked or added, table.unpack(grounds) }
end

local function backlog_bounded()
  local is_waiting, count = {}, 0
  local events = sim.events("added", "delivered", "deleted", "trimmed")
  for i, event in ipairs(events) do
    if event.stream == "jobs" and event.actor ~= "lab" then
      if event.kind == "added" then
        is_waiting[event.id], count = true, count + 1
      elseif is_waiting[event.id] and (event.kind ~= "delivered" or event.group == "mail") then
        is_waiting[event.id], count = nil, count - 1
      end
    end
    local ends_step = not events[i + 1] or events[i + 1].step ~= event.step
    if count > figures.most_waiting and ends_step then
      return say("{count} entries were waiting for the group mail.", { count = count }),
        { step = event.step, stream = "jobs", id = event.id, because = grounds_of(event) }
    end
  end
end

local function nothing_removed()
  for _, event in ipairs(sim.events("deleted", "trimmed")) do
    if event.stream == "jobs" and event.actor == "campaign" then
      return say("{actor} removed the entry {id}.", event), event
    end
  end
  -- With more entries than the lab has, or more time, these would remove some.
  for _, event in ipairs(sim.distinct("XADD", "XTRIM")) do
    local words = event.words
    if words[2] == "jobs" and (sim.option(words, "MAXLEN") or sim.option(words, "MINID")) then
      return say("{actor} asked Redis to trim jobs.", event), event
    end
  end
  return check.expiry("jobs")
end

local function busiest(stall)
  return { name = "the most work after a stall", jobs = 60, pace = "most", stall = stall }
end

return {
  title = "Slow down, producer",
  hints = {
    "The producer has to wait at two points: while the group is too far behind, and while Redis "
      .. "refuses. Which number says how far behind one group is, and is it always a number?",
    "Before each XADD, find mail in XINFO GROUPS, and sleep while its lag is 20 or more. If it "
      .. "is nil, count with XRANGE from its last-delivered-id. After OOM, sleep and add it again.",
    'In Lua: waiting = group.lag or #redis.call("XRANGE", "jobs", "(" .. '
      .. 'group["last-delivered-id"], "+", "COUNT", 20)'
      .. "\n\nIn Python:"
      .. '\n    waiting = group["lag"]'
      .. "\n    if waiting is None:"
      .. '\n        waiting = len(r.xrange("jobs", "(" + group["last-delivered-id"], "+", 20))',
  },

  -- The worker stands still for `stall` ms once it has done `stall_after` mails. With
  -- `full_after_stall`, memory fills that much later. `others` names the other two groups.
  -- `nil_for` is a stall with a cancellation in it, which leaves the lag nil for that long.
  -- `worst` names a delay that ends at the worst moment for the producer, not after a set time.
  setting = { jobs = 25, history = 0, stall = 0, stall_after = 0, full_for = 2000,
    others = { behind = "archive", ahead = "stats" } },
  story = { jobs = 24, stall = 2000, full_at = 10, full_for = 500 },
  directed = {
    { name = "a long history", jobs = 3, history = 50 },
    { name = "the worker stands still", jobs = 60, stall = 60000, stall_after = 2 },
    { name = "the lag is nil", jobs = 40, stall = 5000, stall_after = 1, cancel_at = 1000 },
    { name = "the lag stays nil", jobs = 40, stall = 3000, stall_after = 1, cancel_at = 2900 },
    { name = "memory is full for long", jobs = 3, full_at = 0, full_for = 30000 },
    { name = "one wait after the other", stall = 60000, full_after_stall = true, full_for = 30000 },
    { name = "the lag is nil after a history", jobs = 40, history = 50, nil_for = 5000 },
    -- A pause that grows without limit overshoots most when the stall ends just after it begins.
    busiest(33000), busiest(37000), busiest(41000), busiest(46000), busiest(52000),
    { name = "the lag is nil in the longest stream", jobs = 60, history = 50, stall_after = 30,
      nil_for = 5000, cancel_at = 3000, pace = "least" },
  },

  figures = figures,
  schedules = 1000,
  ranges = {
    jobs = { 1, office.most_jobs },
    history = { 0, 50 },
    stall = { 0, office.longest_stall },
    stall_after = { 0, 30, open = true },
    cancel_at = { 0, 3000, open = true },
    cancels_oldest = { one_of = { false, true } },
    nil_for = { 1, office.longest_stall },
    full_at = { 0, 3000, open = true },
    full_for = { 1, office.longest_full },
    full_after_stall = { one_of = { false, true } },
    worst = { one_of = { "stall", "full" } },
    others = { one_of = { -- XINFO GROUPS goes by name, so mail comes first, and then last.
      { behind = "mail-archive", ahead = "mail-stats" },
      { behind = "archive", ahead = "email-stats" },
    } },
    pace = ledger.paces,
  },
  faults = { "cue before command: support", "cue before command: neighbour" },

  services = { next_job = next_job },

  play = function(run)
    if run.nil_for then run.stall, run.cancel_at = run.nil_for, run.cancel_at or 200 end
    if run.worst == "full" then
      run.full_at, run.full_for = run.full_at or 0, office.longest_full
    end
    redis.call("CONFIG", "SET", "maxmemory", "1mb")
    office.add_history(run)
    for _ = 1, run.jobs do ledger.new() end
    sim.task("counter", office.count)
    sim.task("worker", office.work)
    sim.task("support", office.cancel)
    sim.task("neighbour", office.fill_memory)
    cast.start("campaign")
    local stall = run.worst == "stall" and office.longest_stall or run.stall
    cast.finish { goal = is_done, deadline = figures.deadline + stall + run.full_for }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "sent", except = is_cancelled, why = why_not_sent },
      { judge = sent_in_time },
      check.no_effect_twice { what = "sent", excuses = {},
        why = function() return say("It was added twice.") end },
      title = "every mail is sent, once",
      points = 3,
      hint = "add each mail once, with its fields, however long Redis refuses it, and trim none. "
        .. "If you are waiting, is it for a number that will ever come down?",
    },
    { name = "backlog-bounded", title = "at most 20 entries wait", judge = backlog_bounded,
      points = 3,
      hint = "add only while the group mail has fewer than 20 to read. A nil lag is not 0." },
    { name = "nothing-removed", title = "the producer removes nothing", judge = nothing_removed,
      hint = "MAXLEN does not know what any group has read. Wait instead." },
    check.no_busy_polling { most = figures.polls, title = "a producer that waits, sleeps",
      hint = "sleep before you look at the lag again, and before you try again after an OOM error. "
        .. "Lua's sim.sleep takes milliseconds, and Python's time.sleep seconds." },
  },
}
