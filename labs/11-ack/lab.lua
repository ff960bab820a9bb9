local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local figures = { mail = { 100, 400 }, deadline = 30000, polls = 300 }

-- The first job that alice never passed to send_mail, though no crash stranded it.
local function first_untried()
  local tried = {}
  for _, event in ipairs(sim.events("service")) do tried[event.job] = true end
  for _, job in ipairs(ledger.jobs) do
    if not tried[job.key] then
      local read = check.last(job, nil, "delivered")
      if not read or ledger.crashes(read.step, math.huge) == 0 then return job end
    end
  end
end

local function is_unread(job)
  return not check.last(job, nil, "delivered")
end

-- The operator sends by hand whatever is still pending, and knows of nothing else.
local function send_by_hand()
  local reply = redis.pcall("XAUTOCLAIM", "jobs", "mail", "operator", 0, "0", "COUNT", #ledger.jobs)
  for _, entry in ipairs(reply.err and {} or redis.entries(reply)) do
    local job = ledger.by_id(entry.id)
    if job then ledger.record(job, "sent") end
  end
end

local function why_twice(_, again)
  return again.actor == "operator" and "alice sent it, and left it pending for the operator."
    or "alice did it both times."
end

local function judge_deleted()
  for _, event in ipairs(sim.events("dropped")) do
    local job = ledger.by_id(event.id)
    if job and job.effects.sent and ledger.crashes(0, event.step) == 0 then
      return say("{id} was deleted, which does not acknowledge it.", { id = event.id }), event
    end
  end
end

local function judge_tried()
  local job = first_untried()
  if not job then return end
  local before = ledger.jobs[job.n - 1]
  local sent = before and ledger.effects(before, "sent")[1]
  if not before or sent and sent.actor == "alice" then
    return say("alice never tried to send {job}.", { job = job.key }), check.blame(job)
  end
  return say("alice never tried to send {job}, after {before} had not gone out.",
    { job = job.key, before = before.key }), check.blame(before)
end

local FEW_JOBS, FEW_FAILURES = 10, 3

-- The handout lets alice retry, and that takes time. With many jobs or many failures, the deadline
-- can find her still working her way through them. Such a run says nothing against her.
local function is_fair()
  local jobs = ledger.jobs
  if sim.elapsed() < jobs[#jobs].added + figures.deadline then return true end
  local failures = 0
  for _, setback in ipairs(sim.setbacks()) do
    if setback.fault == "fail" then failures = failures + 1 end
  end
  for _, job in ipairs(jobs) do
    if sim.poisoned(job.n) then failures = failures + 1 end
  end
  if #jobs <= FEW_JOBS and failures <= FEW_FAILURES then return true end

  local is_tried, last_progress = {}, 0
  for _, event in ipairs(sim.events("start", "service", "effect")) do
    if event.kind == "start" then
      is_tried = {} -- after a restart she may go through her history once more
    elseif event.actor == "alice" and (event.kind == "effect" or not is_tried[event.job]) then
      is_tried[event.job], last_progress = true, event.time
    end
  end
  return sim.elapsed() - last_progress > figures.deadline // 2
end

return {
  title = "Acknowledge after the effect",
  hints = {
    "XACK makes Redis forget that the job was handed out. When is it safe to forget?",
    "Call send_mail first. Only if it raises no error is the XACK due.",
    'In Lua: if pcall(send_mail, entry.fields) then redis.call("XACK", "jobs", "mail", '
      .. "entry.id) end"
      .. "\n\nIn Python:"
      .. "\n    try:"
      .. "\n        streamlab.send_mail(fields)"
      .. "\n    except streamlab.ServiceError as error:"
      .. '\n        print("left pending:", entry_id, error)'
      .. "\n    else:"
      .. '\n        r.xack("jobs", "mail", entry_id)',
  },

  setting = { jobs = 8, gap = { 0, 200 } },
  story = { jobs = 6, faults = { "crash during send_mail restart 500ms", "poison job 4" } },
  directed = {
    { name = "a crash in mid-mail", jobs = 1, faults = { "crash during send_mail restart 500ms" } },
    { name = "one failure in a batch", jobs = 5, gap = { 0, 0 }, faults = { "poison job 3" } },
    { name = "the last of a batch fails", jobs = 3, gap = { 0, 0 }, faults = { "poison job 3" } },
    { name = "a passing failure", jobs = 2, faults = { "fail during send_mail" } },
    { name = "a quiet spell", jobs = 2, gap = { 20000, 25000 } },
  },

  figures = figures,
  schedules = 1600,
  ranges = {
    jobs = { 1, 120, open = true },
    gap = { 0, 8000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    steady = { 0, 20000, open = true },
    steady_gap = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 500ms", most = 3 },
    { "fail during send_mail", in_a_row = 120, open = true },
    { "poison job 1", in_a_row = 120, open = true },
    "cue before command: lab",
  },
  most_faults = 4,
  is_fair = is_fair,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    cast.start("alice")
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return cast.is_drained("jobs", "mail") and not first_untried() end,
      deadline = figures.deadline,
    }
    sim.task("operator", send_by_hand)
    sim.sleep(1)
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "sent", except = is_unread }, -- those are for keeps-working
      check.through_group { what = "sent", group = "mail" },
      title = "every mail is sent, or left pending",
      points = 3,
      hint = "the operator finds only what is pending in the group. From the read until the mail "
        .. "has gone out, is the entry there?",
    },
    {
      name = "keeps-working",
      title = "every mail is tried",
      progress = true,
      points = 2,
      hint = "no failure, row of failures or silence may keep alice from the next mail.",
      judge = judge_tried,
    },
    check.all_of {
      check.no_effect_twice { what = "sent", why = why_twice },
      { judge = judge_deleted },
      title = "a mail that was sent is acknowledged",
      points = 2,
      hint = "without an XACK an entry stays pending, and the operator takes it for undone.",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
