local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local workers = { "alice", "bob" }

-- No worker takes a new entry while a mail that it held when it started is still unsent.
local function judge_order()
  local held, started = {}, {}
  for _, event in ipairs(sim.events("start", "delivered", "claimed", "effect")) do
    local name = event.actor == "lab" and event.consumer or event.actor
    if event.kind == "start" then
      started[name] = event.step
    elseif event.kind == "effect" then
      held[ledger.by_key(event.job).id] = nil
    else
      for _, job in ipairs(event.kind == "delivered" and started[name] and ledger.jobs or {}) do
        local hold = held[job.id]
        if hold and hold.name == name and hold.step < started[name] then
          return ("%s took a new entry while %s, from before the start, was still unsent."):format(
            name, job.key), check.blame(job, event)
        end
      end
      if event.kind == "delivered" or held[event.id] and held[event.id].name ~= name then
        held[event.id] = { name = name, step = event.step }
      end
    end
  end
end

return {
  title = "Pick up where you crashed",
  hints = {
    "> means entries that nobody has been given yet. What was alice given before she crashed?",
    "Before the main loop, read with the ID 0 in place of >. One read returns one page, and there "
      .. "may be many. An empty page is not nil: count its entries.",
    'Let handle return how many entries it handled. Then, before the loop: while handle(redis.call('
      .. '"XREADGROUP", "GROUP", "mail", me, "COUNT", 10, "STREAMS", "jobs", "0")) > 0 do end',
  },

  setting = { jobs = 8, gap = { 0, 200 } },
  story = { jobs = 6, faults = { "crash during send_mail 3 restart 1s" } },
  directed = {
    { name = "a long history", jobs = 125, left_to = "alice" },
    { name = "a crash in the history", jobs = 25, left_to = "bob",
      faults = { "crash during send_mail 2|14 restart 500ms" } },
    { name = "a history and a rush", jobs = 60, held = 25, left_to = "alice", gap = { 0, 20 } },
    { name = "a late crash", jobs = 3, gap = { 20000, 25000 },
      faults = { "crash during send_mail 3 restart 1s" } },
    { name = "the same mail again and again", jobs = 1,
      faults = { "crash during send_mail 1|2|3 restart 500ms" } },
    -- Whichever of them has the slow mail, in one of these the other starts up beside it.
    { name = "alice restarts alone", jobs = 1,
      faults = { "slow during send_mail for 3s", "crash alice at 1s restart 500ms" } },
    { name = "bob restarts alone", jobs = 1,
      faults = { "slow during send_mail for 3s", "crash bob at 1s restart 500ms" } },
    -- Both have one, so that the new entries are still there for whoever leaves a history early.
    { name = "the longest histories", jobs = 2103, each = 1050, gap = { 0, 0 } },
  },
  faults = { "crash before|during|after action restart 500ms" },

  services = { send_mail = ledger.service("sent", 50, 200) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    local held = math.min(run.held or run.jobs, run.jobs)
    if run.left_to then ledger.leave_pending("jobs", "mail", run.left_to, held) end
    for _, name in ipairs(run.each and workers or {}) do
      ledger.leave_pending("jobs", "mail", name, math.min(run.each, run.jobs // 2))
    end
    local history = #ledger.jobs
    cast.start_all(workers)
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") and cast.pending("jobs", "mail") == 0 end,
      deadline = 30000 + 1000 * history,
      restart = workers,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.nothing_lost {
      what = "sent",
      title = "every mail is sent",
      points = 2,
      hint = "a worker needs all that is pending under its name (0), and then what is new (>).",
    },
    check.no_effect_twice {
      what = "sent",
      title = "no mail is sent twice without cause",
      points = 2,
      hint = "only what is pending under your own name is yours to do again.",
    },
    { name = "history-first", title = "history comes before new entries", judge = judge_order,
      hint = "new entries may never stop coming. Read 0 until it is empty, and only then >." },
    check.pending_drained { stream = "jobs", hint = "an entry from history needs its XACK too." },
    check.largest_count {
      commands = { "XREADGROUP" },
      most = 10,
      hint = "a history can be of any size. Read it a page at a time.",
    },
    check.no_busy_polling { hint = "a read of history never blocks, even with BLOCK." },
  },
}
