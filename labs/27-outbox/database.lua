-- The shop's database: its orders, and the outbox. Each service is one transaction.
local customers = require "customers"
local ledger = require "ledger"
local say = require "say"

local database = { rows = {}, polls = 100 }
local rows = database.rows

function database.is_decided(job)
  return job.effects.saved or job.effects.refused
end

function database.next_order()
  local job = customers.next(database.is_decided)
  sim.work(5, job.key)
  return job.fields
end

function database.save_order(order, message)
  local job = ledger.job_of(order)
  if message ~= nil and type(message) ~= "table" then
    sim.reject("the second argument, the message, must be a table of fields")
  end
  sim.work(ledger.duration(job, "saved", 10, 50), job.key)
  ledger.record(job, job.is_refused and "refused" or "saved")
  if job.is_refused then return false end
  if message then
    rows[#rows + 1] = { fields = message, job = job }
    job.has_row = true
  end
  return true
end

local empty_polls = {} -- when each was

function database.unsent(count)
  count = math.tointeger(tonumber(count))
  if not count or count < 1 then sim.reject("the count must be a whole number above 0") end
  sim.work(2)
  local found = {}
  for id, row in ipairs(rows) do
    if not row.is_sent and #found < count then
      found[#found + 1] = { id = id, fields = row.fields }
    end
  end
  if not found[1] then
    empty_polls[#empty_polls + 1] = sim.elapsed()
    local earlier = empty_polls[#empty_polls - database.polls]
    if earlier and sim.elapsed() - earlier < 1000 then
      sim.reject(say("it came back empty over {polls} times in a second: sleep when it is empty",
        database))
    end
  end
  return found
end

function database.mark_sent(id)
  local row = rows[tonumber(id) or 0]
  if not row then sim.reject("it takes the id of a row that unsent returned") end
  sim.work(5, row.job.key)
  row.is_sent = true
  row.job.marked = sim.effect(say("{key} marked as sent", row.job), row.job.key)
  return true
end

-- The first row that is not marked.
function database.first_unsent()
  for _, row in ipairs(rows) do
    if not row.is_sent then return row end
  end
end

return database
