local cast = require "cast"
local check = require "check"
local downstream = require "downstream"
local ledger = require "ledger"
local say = require "say"

local figures = { deadline = 60000 }

local items = { "tea", "rice", "soap", "ink" }

-- The second order, or order number run.twin, is the first one again: only its number differs.
local function fill_in(job)
  local is_twin = job.n == (sim.run().twin or 2)
  job.fields.item = items[sim.draw("item", is_twin and 1 or job.n, 1, #items)]
  if is_twin then job.fields.to = ledger.jobs[1].fields.to end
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

return {
  title = "Retry without ordering twice",
  hints = {
    "After a connection error you cannot know whether the entry is there. Could sending it again "
      .. "be made harmless?",
    "Repeat the XADD until it is answered, and give every attempt the same key. It must also be "
      .. "the same after a crash, so take it from the order.",
    'In Lua: while not pcall(redis.call, "XADD", "orders", "IDMP", "shop", order.job, '
      .. '"*", redis.flatten(order)) do sim.sleep(100) end'
      .. "\n\nIn Python:"
      .. "\n    words = [word for pair in order.items() for word in pair]"
      .. '\n    r.execute_command("XADD", "orders", "IDMP", "shop", order["job"], "*", *words)'
      .. "\n    # After a redis.ConnectionError, sleep and do not confirm: the order comes again.",
  },

  setting = { jobs = 6 },
  story = { faults = { "lose-reply during XADD 2", "lose-request during XADD 5" } },
  directed = {
    { name = "a lost reply", jobs = 2, faults = { "lose-reply during XADD" } },
    { name = "an outage", jobs = 2, faults = { "lose-request during command 1|2|3|4|5" } },
    { name = "every XADD is lost", jobs = 2, faults = { "lose-request during XADD 1|2|3|4|5" } },
    { name = "a crash before the confirmation", jobs = 3,
      faults = { "crash before confirm 2 restart 1500ms" } },
    { name = "a crash before the XADD", jobs = 3,
      faults = { "crash before XADD 2 restart 1500ms" } },
    { name = "every reply is lost", jobs = 1, faults = { "lose-reply during XADD times 5" } },
  },

  figures = figures,
  schedules = 3000,
  ranges = {
    jobs = { 1, 12, open = true },
    twin = { 2, 6, open = true },
    to_midnight = { 1, 2000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "lose-request|lose-reply during command|XADD", in_a_row = 5 },
    "crash before|during|after action restart 1500ms",
  },
  most_faults = 4,

  services = { next_order = next_order, confirm = ledger.service("confirmed", 10, 50) },

  play = function(run)
    if run.to_midnight then cast.begin_before_midnight(run.to_midnight) end
    for _ = 1, run.jobs do ledger.new(fill_in) end
    downstream.start { name = "depot", stream = "orders", what = "shipped", unique = "key" }
    cast.start("shop")
    cast.finish {
      goal = function() return ledger.all("shipped", "confirmed") end,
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
    downstream.nothing_lost {
      what = "shipped",
      title = "every order is shipped",
      points = 3,
      hint = "retry soon, and confirm only once an XADD is answered. Can two orders get one key?",
    },
    downstream.no_effect_twice {
      what = "shipped",
      title = "no order is shipped twice",
      points = 3,
      hint = "does every attempt at one order carry the same key, even after a restart? And is "
        .. "the key still remembered when the last attempt comes?",
    },
    check.new({ name = "all-confirmed", title = "every order is confirmed" }, {
      progress = true,
      points = 2,
      hint = "next_order returns the same order until you call confirm(order).",
    }, function()
      for _, job in ipairs(ledger.jobs) do
        if not job.effects.confirmed then
          return say("{job} was not confirmed within the {allowed} s allowed.",
            { job = job.key, allowed = figures.deadline / 1000 }), check.blame(job)
        end
      end
    end),
  },
}
