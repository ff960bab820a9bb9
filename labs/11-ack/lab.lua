local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

-- The first job that alice never passed to send_mail, though no crash stranded it.
local function first_untried()
  local tried = {}
  for _, event in ipairs(sim.events("service")) do tried[event.job] = true end
  for _, job in ipairs(ledger.jobs) do
    if not tried[job.key] then
      local read = check.last(job.id, nil, "delivered")
      if not read or ledger.crashes(read.step, math.huge) == 0 then return job end
    end
  end
end

-- The operator sends by hand whatever is still pending, and knows of nothing else.
local function send_by_hand()
  local reply = redis.pcall("XAUTOCLAIM", "jobs", "mail", "operator", 0, "0")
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
    if ledger.crashes(0, event.step) == 0 then
      return ("%s was deleted, which does not acknowledge it."):format(event.id), event
    end
  end
end

return {
  title = "Acknowledge after the effect",
  hints = {
    "XACK makes Redis forget that the job was handed out. When is it safe to forget?",
    "Call send_mail first. pcall returns true if it worked: only then is the XACK due.",
    'if pcall(send_mail, entry.fields) then redis.call("XACK", "jobs", "mail", entry.id) end',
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
  faults = {
    "crash before|during|after action restart 500ms", "fail during send_mail", "poison job 1",
  },

  services = { send_mail = ledger.service("sent", 100, 400) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    cast.start("alice")
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return cast.is_drained("jobs", "mail") and not first_untried() end,
      deadline = 30000,
    }
    sim.task("operator", send_by_hand)
    sim.sleep(1)
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      except = function(job) return not check.last(job.id, nil, "delivered") end, -- keeps-working
      title = "every mail is sent, or left pending",
      points = 3,
      hint = "the operator finds only what is pending. Had the mail gone out when Redis forgot it?",
    },
    check.new({ name = "keeps-working", title = "every mail is tried", progress = true }, {
      points = 2,
      hint = "one mail that fails must not hold up the others, in its batch or after it.",
    }, function()
      local job = first_untried()
      if not job then return end
      local message, before = "alice never tried to send " .. job.key, ledger.jobs[job.n - 1]
      local sent = before and ledger.effects(before, "sent")[1]
      if not before or sent and sent.actor == "alice" then
        return message .. ".", check.blame(job)
      end
      return message .. ", after " .. before.key .. " had not gone out.", check.blame(before)
    end),
    check.all_of {
      check.no_effect_twice { what = "sent", why = why_twice },
      { judge = judge_deleted },
      title = "a mail that was sent is acknowledged",
      points = 2,
      hint = "without an XACK an entry stays pending, and the operator takes it for undone.",
    },
    check.no_busy_polling {},
  },
}
