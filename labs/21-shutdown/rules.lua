-- What leaving cleanly means, as judges.
local check = require "check"
local ledger = require "ledger"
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
    return kill.actor .. " was still running 10 s after it was asked to stop, and was killed.", kill
  end
end

function rules.no_names_left()
  local left = rules.consumers()[1]
  if left then return ("Every worker has gone, but the group still lists %s."):format(left.name) end
end

function rules.acknowledged()
  local acked, last_ack = {}, {}
  for _, event in ipairs(sim.events("acked")) do
    acked[event.id], last_ack[event.actor] = true, event.step
  end
  for _, job in ipairs(ledger.jobs) do
    local sent = ledger.effects(job, "sent")[1]
    if sent and not acked[job.id] then
      return ("%s was sent, but never acknowledged. %s"):format(job.key, check.whereabouts(job)),
        check.blame(job)
    elseif sent and (last_ack[sent.actor] or 0) < sent.step then
      return ("%s sent %s, and acknowledged nothing after that."):format(sent.actor, job.key),
        check.blame(job, sent)
    end
  end
end

return rules
