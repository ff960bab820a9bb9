-- The game server: it adds the rewards, one of them twice as after a lost reply, and audits them.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local game = {}

local players = { "青衫剑客", "月下独酌", "小笼包", "风之旅人", "北冥有鱼", "一叶知秋" }
local rewards = { "金币 ×500", "钻石 ×20", "体力药水 ×3", "传说宝箱 ×1" }

-- The fourth reward, or number run.twin, equals the first in all but its number.
local function fill_in(job)
  local n = job.n == (sim.run().twin or 4) and 1 or job.n
  job.fields.to = players[sim.draw("player", n, 1, #players)]
  job.fields.reward = rewards[sim.draw("reward", n, 1, #rewards)]
end

-- The rewards that are waiting before any worker starts.
function game.open(run)
  for _ = 1, run.waiting or math.min(run.jobs, run.backlog) do
    ledger.add("rewards", fill_in)
  end
  redis.call("XGROUP", "CREATE", "rewards", "audit", "0")
end

-- A step of the clock makes every pending entry look idle, so the days pass when there is none.
local function let_days_pass(days)
  for _ = 1, 60 do
    if cast.is_drained("rewards", "mail") then
      return redis.call("SIM", "CLOCK", days * 24 .. "h")
    end
    sim.sleep(1000)
  end
end

-- The other rewards, and then a copy of reward number run.copied, run.later ms and run.days later.
function game.play(run)
  ledger.produce("rewards", run, fill_in)
  if run.later then sim.wait(run.later) end
  if run.days then let_days_pass(run.days) end
  local n = math.min(run.copied or 1, #ledger.jobs)
  if not sim.poisoned(n) then ledger.add_again("rewards", ledger.jobs[n]) end
end

-- A judge: the group audit can still read every reward.
function game.spares_audit()
  for _, event in ipairs(sim.events("deleted", "trimmed")) do
    if event.stream == "rewards" then
      return say("{actor} removed {id}, which audit has yet to read.", event), event
    end
  end
  local expires, command = check.expiry("rewards")
  if expires then return expires, command end
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", "rewards"))) do
    if group.name == "audit" and group["last-delivered-id"] == "0-0" then return end
  end
  return say "The group audit is no longer at the start of the stream."
end

return game
