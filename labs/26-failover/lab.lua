local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local figures = { ship = { 100, 400 }, deadline = 60000, polls = 300 }

local function same_customer(job)
  if job.n == 2 then job.fields.to = ledger.jobs[1].fields.to end
end

local function next_order()
  for _, job in ipairs(ledger.jobs) do
    if not job.effects.confirmed then
      sim.work(sim.draw("checkout", job.n, 20, 200), job.key)
      return job.fields
    end
  end
  while true do sim.sleep(3600000) end
end

-- Keeps each job bound to its newest entry, so that a story can follow it.
local function follow_entries()
  local last = "0"
  while true do
    local ok, reply = pcall(redis.call, "XREAD", "BLOCK", 0, "STREAMS", "orders", last)
    if not ok then
      last = "0"
      sim.sleep(1)
    end
    for _, entry in ipairs(redis.entries(ok and reply)) do
      local job = ledger.identify(entry.fields)
      if job then ledger.bind(job, entry.id, "orders") end
      last = entry.id
    end
  end
end

local function loss_of(job)
  return job.id and check.last(job, nil, "lost")
end

local function why_not_shipped(job)
  local loss = loss_of(job)
  if loss then return say("A failover lost its entry, {id}.", job), { step = loss.step } end
  return check.whereabouts(job)
end

local function all_confirmed()
  for _, job in ipairs(ledger.jobs) do
    if not job.effects.confirmed then
      return say("{job} was not confirmed within the {allowed} s allowed.",
        { job = job.key, allowed = figures.deadline / 1000 }), check.blame(job)
    end
  end
end

local function all_read()
  if cast.pending("orders", "depot") == 0 and not cast.is_drained("orders", "depot") then
    return say("The group depot has not read all of orders.")
  end
end

local function confirmed_is_kept()
  local is_kept = {}
  for _, entry in ipairs(redis.entries(sim.peek("XRANGE", "orders", "-", "+"))) do
    is_kept[ledger.identify(entry.fields) or entry] = true
  end
  for _, job in ipairs(ledger.jobs) do
    local confirmed, loss = ledger.effects(job, "confirmed")[1], loss_of(job)
    if confirmed and not is_kept[job] then
      return say(loss and "{key} was confirmed, but a failover lost its entry, {id}."
        or "{key} was confirmed, but it is not in orders.", job),
        check.blame(job, loss and loss.step > confirmed.step and loss or confirmed, confirmed, loss)
    end
  end
end

return {
  title = "Survive a failover",
  hints = {
    "An answer to XADD says that the primary has the entry. How can the shop learn that the "
      .. "replica has it too? And what stays the same when an order is added again?",
    "Send XADD and then WAIT on one connection, and confirm only if WAIT answers 1. After anything "
      .. "else, begin again with the XADD. Give ship a key from the order, not the entry's ID.",
    'In Lua: after the XADD, in the same pcall: if redis.call("WAIT", 1, 1000) >= 1 then '
      .. "confirm(order) end. In the depot: ship(entry.fields, entry.fields.job)"
      .. "\n\nIn Python:"
      .. "\n    pipe = r.pipeline(transaction=False)"
      .. '\n    pipe.xadd("orders", order)'
      .. '\n    pipe.execute_command("WAIT", 1, 1000)'
      .. "\n    if pipe.execute()[1] >= 1:"
      .. "\n        streamlab.confirm(order)",
  },

  setting = { jobs = 4, lag = 100 },
  story = { jobs = 5, lag = 200, pace = "most", faults = { "failover after confirm 3" } },
  directed = {
    { name = "a failover after the confirmation", jobs = 1, lag = 200,
      faults = { "failover after confirm" } },
    { name = "a replica far behind", jobs = 1,
      faults = { "hold-replica before XADD for 5s", "failover after confirm" } },
    { name = "a failover before the WAIT", jobs = 1, faults = { "failover before WAIT" } },
    { name = "a failover during the WAIT", jobs = 1, faults = { "failover during WAIT" } },
    { name = "a shipped entry is lost", jobs = 1,
      faults = { "hold-replica before XADD for 5s", "failover after ship" } },
    { name = "an XACK is undone", jobs = 1, lag = 50, faults = { "failover after XACK" } },
    { name = "a failover after the XADD", jobs = 1, faults = { "failover after XADD" } },
    { name = "the shop restarts while the replica is behind", jobs = 1,
      faults = { "hold-replica before XADD for 5s", "crash after XADD restart 1500ms",
        "failover after confirm" } },
  },

  figures = figures,
  ranges = { jobs = { 1, 12, open = true }, lag = { 0, 200 }, pace = ledger.paces },
  faults = {
    { "failover before|after action", "failover during command", most = 2 },
    "hold-replica before command for 1ms..5s",
    "crash before|during|after action restart 1500ms",
  },
  most_faults = 4,

  services = {
    next_order = next_order,
    confirm = ledger.service("confirmed", 10, 50),
    ship = ledger.keyed_service("shipped", table.unpack(figures.ship)),
  },

  play = function(run)
    redis.call("XGROUP", "CREATE", "orders", "depot", "$", "MKSTREAM")
    sim.replica(run.lag)
    for _ = 1, run.jobs do ledger.new(same_customer) end
    sim.task("audit", follow_entries)
    cast.start_all { "shop", "depot" }
    cast.finish {
      goal = function()
        return ledger.all("confirmed", "shipped") and cast.is_drained("orders", "depot")
      end,
      deadline = figures.deadline,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      return say(job.effects.confirmed and "confirmed, {fate}" or "NOT confirmed, {fate}",
        { fate = ledger.fate(job, "shipped", {}) })
    end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = "shipped", why = why_not_shipped },
      { judge = all_confirmed },
      title = "every order is confirmed and shipped",
      points = 2,
      hint = "send an order until WAIT says that the replica has it, then confirm it. Does the "
        .. "depot outlive a failover, and give each order a key of its own?",
    },
    { name = "confirmed-is-kept", title = "a confirmed order stays in the stream",
      judge = confirmed_is_kept, points = 3,
      hint = "confirm only once WAIT has answered 1 on the connection that sent the XADD, and "
        .. "delete no entry." },
    check.no_effect_twice {
      what = "shipped",
      excuses = {},
      why = function() return say("The second call of ship did not have the first one's key.") end,
      title = "no order is shipped twice",
      points = 2,
      hint = "an order can come again under a new entry ID, and a mark in Redis can be undone.",
    },
    check.all_of {
      check.pending_drained { stream = "orders", group = "depot" },
      { judge = all_read },
      title = "every entry is read and acknowledged",
      hint = "a failover can undo an XACK, or lose a read's reply. Who reads that entry again?",
    },
    check.no_busy_polling { most = figures.polls },
  },
}
