local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local figures = { mail = { 50, 200 }, page = 10, deadline = 30000, per_entry = 1000, polls = 300 }

local workers = { "alice", "bob" }
local LONGEST_HISTORY = 1050

local deadline -- it grows with the histories that the workers start with

-- Leaves entries pending under the workers' names, before either starts.
local function leave_histories(run)
  local function leave(name, count)
    if count == 0 then return end
    ledger.leave_pending("jobs", "mail", name, count)
    if run.deliveries then -- the last of them has been through earlier crashes
      redis.call("XCLAIM", "jobs", "mail", name, 0, ledger.jobs[#ledger.jobs].id,
        "RETRYCOUNT", run.deliveries)
    end
  end
  if run.left_to then leave(run.left_to, math.min(run.held or run.jobs, run.jobs)) end
  for _, name in ipairs(workers) do
    leave(name, run.each and math.min(run.each, run.jobs // 2) or 0)
  end
  local drawn = (run.alice_holds or 0) + (run.bob_holds or 0)
  leave("alice", run.alice_holds or 0)
  leave("bob", run.bob_holds or 0)
  run.jobs = run.jobs + drawn -- so that new entries come on top of these
end

-- No worker takes a new entry while a mail that it held when it started is still unsent.
local function judge_order()
  local holder = {} -- of each unsent job
  local debtor, debts = {}, {} -- of each that its holder had at a start; and how many, by name
  local function hand_over(job, name)
    if debtor[job] then debts[debtor[job]] = debts[debtor[job]] - 1 end
    holder[job], debtor[job] = name, nil
  end

  for _, event in ipairs(sim.events("start", "delivered", "claimed", "effect")) do
    local name = event.actor == "lab" and event.consumer or event.actor
    if event.kind == "start" then
      debts[name] = 0
      for _, job in ipairs(ledger.jobs) do
        if holder[job] == name then debtor[job], debts[name] = name, debts[name] + 1 end
      end
    elseif event.kind == "effect" then
      hand_over(ledger.by_key(event.job), nil)
    elseif event.kind == "delivered" and (debts[name] or 0) > 0 then
      for _, job in ipairs(ledger.jobs) do
        if debtor[job] == name then
          return say("{worker} took a new entry while {job}, from before the start, was still "
            .. "unsent.", { worker = name, job = job.key }), check.blame(job, event)
        end
      end
    else
      local job = ledger.by_id(event.id)
      if job and (event.kind == "delivered" or holder[job] and holder[job] ~= name) then
        hand_over(job, name)
      end
    end
  end
end

local function judge_sent(run)
  return check.nothing_lost { what = "sent", within = deadline }.judge(run)
end

return {
  title = "Pick up where you crashed",
  hints = {
    "> means entries that nobody has been given yet. What was alice given before she crashed?",
    "Before the main loop, read with the ID 0 in place of >. One read returns one page, and there "
      .. "may be many. An empty page is not nil: count its entries.",
    "In Lua: let handle return how many entries it handled. Then, before the loop: while "
      .. 'handle(redis.call("XREADGROUP", "GROUP", "mail", me, "COUNT", 10, "STREAMS", "jobs",'
      .. ' "0")) > 0 do end'
      .. "\n\nIn Python:"
      .. '\n    while entries := read("0"):'
      .. "\n        handle(entries)",
  },

  setting = { jobs = 8, gap = { 0, 200 }, longest_lull = 800 },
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
    { name = "the longest histories", jobs = 2103, each = LONGEST_HISTORY, gap = { 0, 0 } },
    { name = "the longest recovery", jobs = 2103, each = LONGEST_HISTORY, gap = { 0, 0 },
      pace = "most" },
  },

  figures = figures,
  schedules = 1000,
  ranges = {
    jobs = { 1, 30, open = true },
    alice_holds = { 0, LONGEST_HISTORY },
    bob_holds = { 0, LONGEST_HISTORY },
    deliveries = { 2, 1000, open = true },
    gap = { 0, 8000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    steady = { 0, 45000, open = true },
    steady_gap = { 50, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    { "crash before|during|after action restart 0s..1s", most = 3 },
    { "slow during send_mail for 1ms..3s", in_a_row = 4, open = true },
    "cue before command: lab",
  },
  most_faults = 4,

  services = { send_mail = ledger.service("sent", table.unpack(figures.mail)) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    leave_histories(run)
    deadline = figures.deadline + figures.per_entry * #ledger.jobs
    cast.start_all(workers)
    ledger.produce("jobs", run)
    cast.finish {
      goal = function() return ledger.all("sent") and cast.pending("jobs", "mail") == 0 end,
      deadline = deadline,
      restart = workers,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job) return ledger.fate(job, "sent") end)
  end,

  checks = {
    check.all_of {
      { name = "nothing-lost", progress = true, judge = judge_sent },
      check.through_group { what = "sent", group = "mail" },
      title = "every mail is sent",
      points = 2,
      hint = "at every start, a worker needs all that the group has pending under its name (0). "
        .. "Then it keeps reading what is new (>), however long the silence.",
    },
    check.no_effect_twice {
      what = "sent",
      title = "no mail is sent twice without cause",
      points = 2,
      hint = "only what is pending under your own name is yours to do again.",
    },
    { name = "history-first", title = "history comes before new entries", judge = judge_order,
      hint = "new entries may never stop coming. Read 0 until it is empty, and only then >." },
    check.pending_drained {
      stream = "jobs",
      hint = "an entry stays pending until its XACK, even one that was sent just before a crash.",
    },
    check.largest_count {
      commands = { "XREADGROUP" },
      most = figures.page,
      hint = "a history can be of any size. Read it a page at a time.",
    },
    check.no_busy_polling {
      most = figures.polls,
      hint = "BLOCK takes milliseconds, and a read of history never blocks, even with BLOCK.",
    },
  },
}
