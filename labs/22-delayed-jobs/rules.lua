-- When a mail may be sent, and by when it must.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local rules = { late_ms = 3000 }

-- When the job is due, in ms since the run began.
function rules.due_ms(job)
  return tonumber(job.fields.due) - (sim.now() - sim.elapsed())
end

function rules.not_early()
  for _, job in ipairs(ledger.jobs) do
    local sent = ledger.effects(job, "sent")[1]
    if sent and sent.time < rules.due_ms(job) then
      local early_ms = rules.due_ms(job) - sent.time
      return say("{job} was sent {ms} ms before it was due.", { job = job.key, ms = early_ms }),
        check.blame(job, sent)
    end
  end
end

function rules.not_late()
  local setbacks = sim.setbacks()
  for _, job in ipairs(ledger.jobs) do
    local sent, due = ledger.effects(job, "sent")[1], rules.due_ms(job)
    if sent and sent.time > check.deadline(due, rules.late_ms, setbacks) then
      local places = { job = job.key, ms = sent.time - due }
      return say("{job} was sent {ms} ms after it was due.", places), check.blame(job, sent)
    end
  end
end

-- The shared rule would name the mailer, who only did as it was told.
local through_group = check.through_group { what = "sent", group = "scheduler" }

function rules.through_group()
  local _, blame = through_group.judge()
  if blame then
    return say("{job} was sent, but the group scheduler had not handed out its request.", blame),
      blame
  end
end

return rules
