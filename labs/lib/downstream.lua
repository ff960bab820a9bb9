-- For a lab in which the student writes to a stream: the lab's own reader at the far end.
local check = require "check"
local ledger = require "ledger"
local insist = require "insist"

local downstream = {}

local garbled -- the first entry that carried no job, and why not

local function receive(reader, entry, seen)
  local job, problem = ledger.identify(entry.fields)
  if not job then
    garbled = garbled or { stream = reader.stream, id = entry.id, problem = problem }
    return
  end
  if not job.id then ledger.bind(job, entry.id, reader.stream) end
  local key = entry.fields[reader.unique]
  if seen[key] then
    if seen[key] ~= job then job.shadowed_by = seen[key] end
    sim.effect(("%s skipped: the %s is not new"):format(job.key, reader.unique), job.key)
    return
  end
  if key then seen[key] = job end
  job.entries = job.entries or {}
  table.insert(job.entries, entry.id)
  ledger.record(job, reader.what)
end

-- Starts the actor reader.name, who records reader.what for each entry of reader.stream as soon as
-- it is there. It skips an entry whose value in the field reader.unique it has seen before.
function downstream.start(reader)
  for _, name in ipairs { "name", "stream", "what" } do insist.on(reader, name, "string") end
  sim.task(reader.name, function()
    local last, seen = "0", {}
    while true do
      local reply = redis.call("XREAD", "BLOCK", 0, "STREAMS", reader.stream, last)
      for _, entry in ipairs(redis.entries(reply)) do
        last = entry.id
        receive(reader, entry, seen)
      end
    end
  end)
end

-- As check.nothing_lost, and every entry that the reader got carried a job.
function downstream.nothing_lost(options)
  local lost = check.nothing_lost(options)
  local judge = lost.judge
  function lost.judge()
    if not garbled then return judge() end
    return ("Entry %s could not be %s: %s."):format(garbled.id, options.what, garbled.problem),
      garbled
  end
  return lost
end

-- No job has had options.what twice, whatever the faults.
function downstream.no_effect_twice(options)
  local what = insist.on(options, "what", "string")
  return check.new({ name = "no-effect-twice" }, options, function()
    for _, job in ipairs(ledger.jobs) do
      local again = ledger.effects(job, what)[2]
      if again then
        return ("%s was %s twice: it was added as %s, and again as %s."):format(
          job.key, what, job.entries[1], job.entries[2]), check.blame(job, again)
      end
    end
  end)
end

return downstream
