-- What leaving cleanly means, as judges.
local check = require "check"
local copies = require "copies"
local ledger = require "ledger"
local prose = require "prose"
local say = require "say"
local platform = require "platform"

local rules = {}

function rules.consumers()
  return redis.map(sim.peek("XINFO", "CONSUMERS", "jobs", "mail"))
end

-- The final shutdown has no part in why a mail was not sent, so the story ends before it.
function rules.nothing_lost()
  local message, blame = check.nothing_lost { what = "sent" }.judge()
  if blame then blame.step = platform.closed_step end
  return message, blame
end

function rules.leaves_in_time()
  local kill = platform.killed[1]
  if kill then
    return say("{actor} was still running {s} s after it was asked to stop, and was killed.",
      { actor = kill.actor, s = platform.grace_ms / 1000 }), kill
  end
end

function rules.no_names_left()
  local left = rules.consumers()[1]
  if left then return say("Every worker has gone, but the group still lists {name}.", left) end
end

-- A worker may give a mail back by adding it to jobs again. Its newest entry then stands for it.
local function newest_entry(job)
  local newest = job
  for _, added in ipairs(copies.of(job.key)) do
    if added.stream == "jobs" then newest = added end
  end
  return newest
end

function rules.acknowledged()
  for _, job in ipairs(ledger.jobs) do
    local sent, ack = ledger.effects(job, "sent")[1], check.last(newest_entry(job), nil, "acked")
    if sent and not ack then
      local sentence = say("{job} was sent, but never acknowledged.", { job = job.key })
      return prose.join(sentence, (check.whereabouts(job))), check.blame(job)
    elseif sent and ack.step < sent.step then
      return say("{actor} acknowledged {job} before it was sent.",
        { actor = ack.actor, job = job.key }), check.blame(job, sent, ack)
    end
  end
end

return rules
