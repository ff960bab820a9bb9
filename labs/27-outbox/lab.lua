local cast = require "cast"
local check = require "check"
local customers = require "customers"
local database = require "database"
local downstream = require "downstream"
local ledger = require "ledger"
local say = require "say"

local figures = { deadline = 60000, polls = database.polls }

local function is_refused(job)
  return job.effects.refused
end

local function is_done()
  for _, job in ipairs(ledger.jobs) do
    if not (is_refused(job) or job.effects.saved and job.effects.shipped) then return false end
  end
  return not database.first_unsent()
end

local function last_poll()
  local calls = sim.events("service")
  for n = #calls, 1, -1 do
    if calls[n].command == "unsent" then return calls[n] end
  end
end

local function why_not_shipped(job)
  if not job.effects.saved then return say("It was never saved.") end
  if job.id then return check.whereabouts(job) end
  local poll = job.has_row and last_poll()
  if poll and poll.step < job.effects.saved[1].step and not job.marked then
    return say("Its row is in the outbox, but nobody has called unsent since."),
      { because = { poll } }
  end
  return say(job.marked and "Its row was marked as sent, but it never reached the stream."
    or "It was saved, but it never reached the stream.")
end

local function only_saved()
  for _, job in ipairs(ledger.jobs) do
    local shipped, saved = ledger.effects(job, "shipped")[1], ledger.effects(job, "saved")[1]
    if shipped and not (saved and saved.step < shipped.step) then
      return say(is_refused(job) and "{key} was shipped, though the database refused it."
        or "{key} was shipped before the database had saved it.", job),
        check.blame(job, shipped, ledger.effects(job, "refused")[1])
    end
  end
end

local function all_marked()
  local row = database.first_unsent()
  if row then
    return say("The outbox row of {key} was never marked as sent.", row.job), check.blame(row.job)
  end
end

return {
  title = "A row and an entry",
  hints = {
    "Whichever of the two writes comes first, a crash can follow it. Which two things can be "
      .. "written in one transaction?",
    "The shop only calls save_order, with a message. The relay loops: unsent, XADD, and mark_sent "
      .. "once the XADD is answered. The message needs a key that is the same in every repeat.",
    "In Lua: save_order(order, { job = order.job, to = order.to, key = order.job }). The relay: "
      .. 'for _, row in ipairs(unsent(10)) do redis.call("XADD", "orders", "*", '
      .. "redis.flatten(row.fields)); mark_sent(row.id) end"
      .. "\n\nIn Python:"
      .. '\n    streamlab.save_order(order, {**order, "key": order["job"]})'
      .. "\n    for row in streamlab.unsent(10):  # in the relay"
      .. '\n        r.xadd("orders", row["fields"])'
      .. '\n        streamlab.mark_sent(row["id"])',
  },

  -- The database refuses order number `refused`, and each whose number is a multiple of
  -- `refused_every`.
  setting = { jobs = 4, gap = { 0, 400 }, refused = 3 },
  story = { jobs = 5,
    faults = { "crash after save_order 2 restart 1500ms", "lose-reply during XADD 3" } },
  directed = {
    { name = "a crash after the commit", jobs = 1,
      faults = { "crash after save_order restart 1500ms" } },
    { name = "a crash before the XADD", jobs = 1, faults = { "crash before XADD restart 1500ms" } },
    { name = "a long outage after the XADD", jobs = 1,
      faults = { "crash relay after XADD restart 180s" } },
    { name = "every XADD is lost", jobs = 2, faults = { "lose-request during XADD times 5" } },
    { name = "a rush while the relay is down", jobs = 30, gap = { 0, 0 },
      faults = { "crash relay before XADD restart 5s" } },
    { name = "the relay is back just as time runs out", jobs = 1, gap = { 0, 0 }, silence = 120000,
      faults = { "crash relay before unsent restart 180s" } },
    { name = "a long backlog", jobs = 40, gap = { 0, 0 },
      faults = { "crash relay before XADD restart 60s" } },
    { name = "one long outage after another", jobs = 1,
      faults = { "crash relay before mark_sent times 5 restart 180s" } },
    { name = "a repeat on the next day", jobs = 1, midnight = 1000,
      faults = { "crash relay before mark_sent restart 5s" } },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 40 },
    gap = { 0, 3000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    midnight = { 1, 3000, open = true }, -- how long before it the run begins
    refused = { 0, 6, open = true },
    refused_every = { 1, 3, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "lose-request|lose-reply during command|XADD", in_a_row = 5 },
    "crash shop before|during|after action restart 1500ms",
    { "crash relay before|during|after action restart 1ms..180s", most = 5, in_a_row = 5 },
    "cue relay before action: lab",
  },

  services = {
    next_order = database.next_order,
    save_order = database.save_order,
    unsent = database.unsent,
    mark_sent = database.mark_sent,
  },

  play = function(run)
    if run.midnight then cast.begin_before_midnight(run.midnight) end
    customers.plan(run, function(job)
      job.is_refused = job.n == run.refused or run.refused_every and job.n % run.refused_every == 0
    end)
    downstream.start { name = "depot", stream = "orders", what = "shipped", unique = "key" }
    cast.start_all { "shop", "relay" }
    customers.wait_for_all(run)
    cast.finish { goal = is_done, deadline = figures.deadline, after_downtime = true }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local sentence = is_refused(job) and "refused, {fate}"
        or job.effects.saved and "saved, {fate}" or "NOT saved, {fate}"
      return say(sentence, { fate = ledger.fate(job, "shipped", {}) })
    end)
  end,

  checks = {
    check.all_of {
      downstream.nothing_lost { what = "shipped", except = is_refused, why = why_not_shipped },
      check.never_trimmed { stream = "orders", commands = { "XDEL", "XDELEX", "DEL", "UNLINK" } },
      title = "every saved order is shipped",
      points = 3,
      hint = "save the message with the order, with all its fields and a key of its own. Mark its "
        .. "row only once the XADD is answered, and leave the entry in the stream. Does the relay "
        .. "ever sleep too long?",
    },
    { name = "only-saved", title = "only a saved order is shipped", judge = only_saved, points = 2,
      hint = "an entry cannot be taken back, so add it only after the commit." },
    downstream.no_effect_twice {
      what = "shipped",
      title = "no order is shipped twice",
      points = 2,
      hint = "does every repeat carry the same key, and is it still remembered after 15 minutes?",
    },
    { name = "outbox-drained", title = "every outbox row is marked", judge = all_marked,
      hint = "a row that is never marked is sent again for ever." },
  },
}
