-- When a mail may be sent, and by when it must.
local check = require "check"
local ledger = require "ledger"

local rules = { late_ms = 3000 }

-- How long each of the lab's faults keeps a scheduler from its work.
local lasts_ms = { crash = 500, pause = 4000 }

-- When the job is due, in ms since the run began.
function rules.due_ms(job)
  return tonumber(job.fields.due) - (sim.now() - sim.elapsed())
end

function rules.not_early()
  for _, job in ipairs(ledger.jobs) do
    local sent = ledger.effects(job, "sent")[1]
    if sent and sent.time < rules.due_ms(job) then
      local early_ms = rules.due_ms(job) - sent.time
      return ("%s was sent %d ms before it was due."):format(job.key, early_ms),
        check.blame(job, sent)
    end
  end
end

function rules.not_late()
  local faults = sim.events("fault")
  for _, job in ipairs(ledger.jobs) do
    local sent, since = ledger.effects(job, "sent")[1], rules.due_ms(job)
    for _, event in ipairs(faults) do
      if event.time <= since + rules.late_ms then
        since = math.max(since, event.time + (lasts_ms[event.fault] or 0))
      end
    end
    if sent and sent.time > since + rules.late_ms then
      return ("%s was sent %d ms after it was due."):format(job.key, sent.time - rules.due_ms(job)),
        check.blame(job, sent)
    end
  end
end

return rules
