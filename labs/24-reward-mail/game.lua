-- The game server: it adds the rewards, one of them twice as after a lost reply, and audits them.
local ledger = require "ledger"

local game = {}

local players = { "青衫剑客", "月下独酌", "小笼包", "风之旅人", "北冥有鱼", "一叶知秋" }
local rewards = { "金币 ×500", "钻石 ×20", "体力药水 ×3", "传说宝箱 ×1" }

-- The fourth reward equals the first in all but its number.
local function fill_in(job)
  local n = job.n == 4 and 1 or job.n
  job.fields.to = players[sim.draw("player", n, 1, #players)]
  job.fields.reward = rewards[sim.draw("reward", n, 1, #rewards)]
end

-- The rewards that are waiting before any worker starts.
function game.open(run)
  for _ = 1, math.min(run.jobs, run.backlog) do ledger.add("rewards", fill_in) end
  redis.call("XGROUP", "CREATE", "rewards", "audit", "0")
end

function game.play(run)
  ledger.produce("rewards", run, fill_in)
  if run.later then sim.sleep(run.later) end
  if not sim.poisoned(1) then ledger.add_again("rewards", ledger.jobs[1]) end
end

-- A judge: the group audit can still read every reward.
function game.spares_audit()
  for _, event in ipairs(sim.events("deleted", "trimmed")) do
    if event.stream == "rewards" then
      return ("%s removed %s, which audit has yet to read."):format(event.actor, event.id), event
    end
  end
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", "rewards"))) do
    if group.name == "audit" and group["last-delivered-id"] == "0-0" then return end
  end
  return "The group audit is no longer at the start of the stream."
end

return game
