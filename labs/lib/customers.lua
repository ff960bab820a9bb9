-- For a lab in which the student's shop takes orders from a service, and not from a stream.
local ledger = require "ledger"

local customers = {}

-- How often a waiting shop looks whether a cue has brought the last order forward.
local NOTICE = 500

-- Makes run.jobs orders, each due after a pause from run.gap. The last one's pause is longer by
-- run.silence. The second is from the same customer as the first. `more` is as in ledger.new.
function customers.plan(run, more)
  local due = sim.elapsed()
  for n = 1, run.jobs do
    local job = ledger.new(more)
    due = due + ledger.draw("gap", n, run.gap) + (n == run.jobs and run.silence or 0)
    job.due = due
    if n == 2 then job.fields.to = ledger.jobs[1].fields.to end
  end
end

-- In play: waits until the last order has come. A cue cuts the silence before it short.
function customers.wait_for_all(run)
  local last, silence = ledger.jobs[run.jobs], run.silence or 0
  sim.sleep(math.max(0, last.due - silence - sim.elapsed()))
  if silence == 0 then return end
  sim.wait(silence)
  last.due = math.min(last.due, sim.elapsed() + NOTICE)
  sim.sleep(math.max(0, last.due - sim.elapsed()))
end

-- In a service: the oldest order for which is_done(job) does not hold, once it has come.
function customers.next(is_done)
  for _, job in ipairs(ledger.jobs) do
    if not is_done(job) then
      while sim.elapsed() < job.due do sim.sleep(math.min(NOTICE, job.due - sim.elapsed())) end
      return job
    end
  end
  while true do sim.sleep(3600000) end
end

return customers
