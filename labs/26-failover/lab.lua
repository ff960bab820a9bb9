local cast = require "cast"
local check = require "check"
local customers = require "customers"
local ledger = require "ledger"
local say = require "say"

local figures = { ship = { 100, 400 }, deadline = 60000, polls = 300 }

local function next_order()
  local job = customers.next(function(order) return order.effects.confirmed end)
  sim.work(sim.draw("checkout", job.n, 20, 200), job.key)
  return job.fields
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

-- What the shop went by: its last WAIT before it confirmed, if it sent any.
local function wait_before(confirmed)
  local last
  for _, event in ipairs(sim.events("command", "reply")) do
    local is_wait = event.command == "WAIT" or event.command == "WAITAOF"
    if is_wait and event.actor == confirmed.actor and event.step < confirmed.step then
      last = event
    end
  end
  return last
end

local function why_not_shipped(job)
  local loss = loss_of(job)
  local confirmed = ledger.effects(job, "confirmed")[1]
  if loss and confirmed then
    return say("It was confirmed, but a failover lost its entry, {id}.", job),
      { step = math.max(loss.step, confirmed.step),
        because = { loss, confirmed, wait_before(confirmed) } }
  end
  if loss then return say("A failover lost its entry, {id}.", job), { step = loss.step } end
  local read = job.id and check.last(job, nil, "delivered", "undelivered")
  if read and read.kind == "undelivered" then
    return say("A failover undid the read of its entry, and nobody read it again."),
      { because = { read } }
  end
  return check.whereabouts(job, "depot")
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
      local removal = job.id and check.last(job, nil, "deleted", "trimmed")
      if removal and not (loss and loss.step > removal.step) then
        return say("{job} was confirmed, but {actor} removed its entry from orders.",
          { job = job.key, actor = removal.actor }), check.blame(job, removal, confirmed)
      end
      local last = loss and loss.step > confirmed.step and loss or confirmed
      return say(loss and "{key} was confirmed, but a failover lost its entry, {id}."
        or "{key} was confirmed, but it is not in orders.", job),
        check.blame(job, last, confirmed, loss or confirmed, wait_before(confirmed))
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

  setting = { jobs = 4, gap = { 0, 0 }, lag = 100 },
  story = { jobs = 5, lag = 200, pace = "most", faults = { "failover after confirm 3" } },
  directed = {
    { name = "a failover after the confirmation", jobs = 1, lag = 200,
      faults = { "failover after confirm" } },
    { name = "a replica far behind", jobs = 1,
      faults = { "hold-replica before XADD for 15s", "failover after confirm" } },
    { name = "a failover before the WAIT", jobs = 1, faults = { "failover before WAIT" } },
    { name = "a failover during the WAIT", jobs = 1, faults = { "failover during WAIT" } },
    { name = "a shipped entry is lost", jobs = 1,
      faults = { "hold-replica before XADD for 5s", "failover after ship" } },
    { name = "an XACK is undone", jobs = 1, lag = 50, faults = { "failover after XACK" } },
    { name = "a failover after the XADD", jobs = 1, faults = { "failover after XADD" } },
    { name = "the shop restarts while the replica is behind", jobs = 1,
      faults = { "hold-replica before XADD for 5s", "crash after XADD restart 1500ms",
        "failover after confirm" } },
    { name = "one failover after another", jobs = 1, lag = 200,
      faults = { "failover during WAIT", "failover after confirm" } },
    { name = "a repeat on the next day", jobs = 1, midnight = 1000,
      faults = { "crash after ship restart 1500ms" } },
    { name = "the depot dies with a full batch", jobs = 12, lag = 0,
      faults = { "crash depot before command times 2 restart 1500ms",
        "crash before ship restart 1500ms" } },
    { name = "the repeat is lost too", jobs = 1,
      faults = { "failover after XADD", "failover after XADD 2" } },
    { name = "a failover after a WAIT that timed out", jobs = 1,
      faults = { "hold-replica before XADD for 15s", "failover after WAIT" } },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 12 },
    gap = { 0, 3000, each = true, open = true },
    silence = { 0, 10 * 60000, open = true },
    midnight = { 1, 3000, open = true }, -- how long before it the run begins
    lag = { 0, 200 },
    pace = ledger.paces,
  },
  faults = {
    { "failover before|after action", "failover during command", most = 2 },
    { "hold-replica before command for 1ms..15s", most = 1 },
    "crash before|during|after action restart 1500ms",
    "cue before command: lab",
  },
  most_faults = 4,

  services = {
    next_order = next_order,
    confirm = ledger.service("confirmed", 10, 50),
    ship = ledger.keyed_service("shipped", table.unpack(figures.ship)),
  },

  play = function(run)
    if run.midnight then cast.begin_before_midnight(run.midnight) end
    redis.call("XGROUP", "CREATE", "orders", "depot", "$", "MKSTREAM")
    sim.replica(run.lag)
    customers.plan(run)
    sim.task("audit", follow_entries)
    cast.start_all { "shop", "depot" }
    customers.wait_for_all(run)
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
    check.all_of {
      { judge = confirmed_is_kept },
      check.never_trimmed { stream = "orders" },
      name = "confirmed-is-kept",
      title = "a confirmed order stays in the stream",
      points = 3,
      hint = "confirm only once WAIT has answered 1 on the connection that sent the XADD, and "
        .. "delete no entry.",
    },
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
