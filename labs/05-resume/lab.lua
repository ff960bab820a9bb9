local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local figures = { mail = { 20, 100 }, repeats = 10, deadline = 30000, polls = 300 }

-- Each life of the reader repeats at most figures.repeats mails, and its first life none.
local function judge_repeats()
  local is_sent, repeats, has_crashed = {}, 0, false
  for _, event in ipairs(sim.events("effect", "fault")) do
    if event.fault == "crash" then
      repeats, has_crashed = 0, true
    elseif event.kind == "effect" then
      if is_sent[event.job] then repeats = repeats + 1 end
      is_sent[event.job] = true
      if repeats > (has_crashed and figures.repeats or 0) then
        local told = has_crashed and "With {job}, one crash had made alice repeat {count} mails."
          or "{job} was sent twice, though nobody had crashed."
        return say(told, { job = event.job, count = repeats }),
          check.blame(ledger.by_key(event.job), event)
      end
    end
  end
end

local function why_unsent(job)
  for _, call in ipairs(sim.events("service")) do
    if call.job == job.key then return "alice crashed while sending it, and never went back." end
  end
  if sim.state("alice") == "finished" then
    return "alice had reached the end of the file, and did not wait for more.", { actor = "alice" }
  end
  return "alice never tried to send it."
end

return {
  title = "Save your place",
  hints = {
    "A crash wipes every variable. What survives it?",
    "Keep the position in a Redis key: GET it at the start, and SET it as you go. Think of a crash "
      .. "between the SET and send_mail, in either order.",
    'In Lua: local last = redis.call("GET", "position") or "0-0", and after each '
      .. 'send_mail: last = entry.id; redis.call("SET", "position", last)'
      .. "\n\nIn Python:"
      .. '\n    last = r.get("position") or "0-0"'
      .. "\n    # After each send_mail:"
      .. "\n    last = entry_id"
      .. '\n    r.set("position", last)',
  },

  setting = { jobs = 14, waiting = 4, gap = { 0, 150 } },
  story = { jobs = 14, faults = { "crash during send_mail 13 restart 1s" } },
  directed = {
    { name = "a crash in the first mail", jobs = 2, waiting = 0,
      faults = { "crash during send_mail restart 1s" } },
    { name = "crashes in a backlog", jobs = 70, waiting = 70,
      faults = { "crash during send_mail 19|38|69 restart 1s" } },
    { name = "one busy millisecond", jobs = 25, waiting = 25,
      faults = { "crash after send_mail 12 restart 1s" } },
    { name = "a slow trickle", jobs = 13, waiting = 0, gap = { 2000, 7000 },
      faults = { "crash during send_mail 13 restart 1s" } },
    { name = "a long silence", jobs = 1, waiting = 0, gap = { 61000, 65000 } },
    { name = "a day off", faults = { "crash during send_mail 13 restart 24h" } },
    { name = "a crash in a save, between two bursts", jobs = 8, burst = 4, gap = { 1000, 1000 },
      faults = { "crash before SET 10 restart 1s" } },
    { name = "a crash among quick mails", jobs = 25, waiting = 25, pace = "least",
      faults = { "crash after send_mail 12 restart 1s" } },
  },

  figures = figures,
  schedules = 2000,
  ranges = {
    jobs = { 1, 70, open = true },
    backlog = { 0, 70 },
    gap = { 0, 8000, each = true, open = true },
    burst = { 2, 4, open = true },
    silence = { 0, 10 * 60000 },
    steady = { 0, 20000, open = true },
    steady_gap = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 0s..1s", most = 3 },
    { "crash before|during|after action restart 24h", most = 1 },
    "cue before command: lab",
  },
  most_faults = 3,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    for _ = 1, run.backlog or math.min(run.waiting, run.jobs) do
      ledger.add("jobs")
    end
    cast.start("alice")
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") end,
      deadline = figures.deadline,
      restart = { "alice" },
      settle = 3000,
    }
  end,

  outcome = function()
    local lines = ledger.outcome(function(job) return job.effects.sent and "sent" or "NOT sent" end)
    lines[#lines + 1] = judge_repeats() and "repeats: TOO MANY" or "repeats: within the limit"
    return lines
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      why = why_unsent,
      title = "every mail is sent",
      points = 3,
      hint = "a position says that all up to it is done. Is that so when you start, and save? "
        .. "And does alice keep reading, however long she has waited?",
    },
    {
      name = "few-repeats",
      title = say("a crash repeats at most {count} mails", { count = figures.repeats }),
      points = 2,
      hint = "move the position past each mail. A restart knows only Redis: save it there, often.",
      judge = judge_repeats,
    },
    check.order_per_key { what = "sent", title = "mails are sent in order" },
    check.stream_intact { stream = "jobs" },
    check.no_busy_polling { most = figures.polls },
  },
}
