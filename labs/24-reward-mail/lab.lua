local cast = require "cast"
local check = require "check"
local dead = require "dead"
local game = require "game"
local ledger = require "ledger"
local say = require "say"

local figures = { attempts = 5, min_idle = 5000, deadline = 120000, polls = 300,
  days = 400 * 86400000 }

local policy = { stream = "rewards:dead", what = "sent", attempts = figures.attempts,
  excuses = { crash = true, pause = true, ["lose-request"] = true, ["lose-reply"] = true } }

return {
  title = "Capstone: a game's reward mail",
  hints = {
    "Add one thing at a time, and check after each: the backlog (lab 7), the place of XACK "
      .. "(11), a dead worker (13), a key (15), a poison message (17).",
    "Claiming covers three cases at once: a dead worker, a failed mail, and a read whose reply was "
      .. "lost. The delivery count says when to give up. Which field names a reward?",
    "Create the group at 0, and read with COUNT 1 and CLAIM 5000: in a batch, a delivery is not "
      .. "an attempt. After 5 earlier deliveries, XADD the dead letter, then XACK. Else call "
      .. "send_reward with the field job as its key, and XACK only if it raises no error.",
  },

  setting = { jobs = 4, backlog = 1, gap = { 0, 400 }, faults = { "poison job 2" } },
  story = { points = 1, jobs = 7, backlog = 3,
    faults = { "poison job 3", "fail during send_reward 2", "crash alice after send_reward 2",
      "lose-reply during ack 3" } },
  directed = {
    { name = "a backlog", jobs = 25, backlog = 25, faults = { "crash alice after delivery" } },
    { name = "a late crash", jobs = 3, gap = { 20000, 25000 },
      faults = { "crash during send_reward 3 restart 500ms" } },
    { name = "a crash in mid-mail", jobs = 1,
      faults = { "crash during send_reward restart 500ms" } },
    { name = "a pause in mid-mail", jobs = 1, faults = { "pause during send_reward for 8s" } },
    { name = "a lost read", jobs = 1, faults = { "lose-reply during XREADGROUP 1|2" } },
    { name = "no group yet", jobs = 1, faults = { "lose-request during XGROUP 1|2" } },
    { name = "fifth time lucky", jobs = 2, faults = { "fail during send_reward 1|2|3|4" } },
    { name = "a crash between attempts", jobs = 1,
      faults = { "poison job 1", "crash after send_reward 4 restart 500ms" } },
    { name = "a lost dead letter", jobs = 1,
      faults = { "poison job 1", "lose-request during XADD" } },
    { name = "a crash before the dead letter", jobs = 1,
      faults = { "poison job 1", "crash before XADD restart 500ms" } },
    { name = "a copy 400 days later", jobs = 1, later = 10000,
      faults = { "clock at 5s by 9600h" } },
    { name = "a copy after midnight", jobs = 1, later = 20000, to_midnight = 10000 },
    { name = "new rewards behind a spent one", jobs = 25, gap = { 1100, 1100 },
      faults = { "poison job 1", "poison job 20 times 6", "crash before XADD restart 500ms" } },
  },

  figures = figures,
  schedules = 2500,
  ranges = {
    jobs = { 1, 25 },
    waiting = { 1, 25 },
    gap = { 0, 6000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    twin = { 2, 25 },
    copied = { 1, 25 },
    later = { 0, 30000, open = true },
    days = { 1, figures.days // 86400000, open = true },
    pace = ledger.paces,
  },
  faults = {
    {
      "crash before|during|after action restart 500ms",
      "crash alice before|during|after action",
      "pause before|during|after action for 1ms..8s",
      "lose-request|lose-reply during command",
      most = 3,
      in_a_row = 3,
    },
    { "fail during send_reward", most = 4, in_a_row = 4 },
    { "poison job 1", most = 2, open = true },
    "cue before command: lab",
  },
  most_faults = 6,

  services = { send_reward = ledger.keyed_service("sent", 30, 100) },

  play = function(run)
    if run.to_midnight then cast.begin_before_midnight(run.to_midnight) end
    game.open(run)
    cast.start_all { "alice", "bob" }
    game.play(run)
    cast.finish {
      goal = function() return cast.is_drained("rewards", "mail") and dead.all_settled(policy) end,
      deadline = figures.deadline,
    }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      local fate = dead.fate(policy, job, {})
      return say("{reward} {fate}", { reward = job.fields.reward, fate = fate })
    end)
  end,

  checks = {
    dead.nothing_lost(policy, { points = 2,
      hint = "does the group start at 0, does XACK come last, and who claims what is left?" }),
    check.no_effect_twice { what = "sent", excuses = {}, title = "no reward is sent twice",
      hint = "does send_reward get the same key for every delivery and every copy of a reward?" },
    dead.attempts_capped(policy, { hint = "count attempts in Redis, not in a variable." }),
    dead.not_too_soon(policy, { hint = "does your count include the delivery in hand, or not?" }),
    check.all_of {
      hint = "read through the group mail. Duplicates and dead letters need their XACK too.",
      check.pending_drained { stream = "rewards", group = "mail" },
      check.through_group { what = "sent", group = "mail" },
    },
    check.least_idle { ms = figures.min_idle,
      hint = "a shorter time takes rewards from a living worker." },
    check.new({ name = "stream-kept", title = "audit loses nothing" },
      { hint = "done for your group is not done for the others." }, game.spares_audit),
    check.no_busy_polling { most = figures.polls },
  },
}
