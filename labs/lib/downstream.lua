-- For a lab in which the student writes to a stream: the lab's own reader at the far end.
local check = require "check"
local ledger = require "ledger"
local insist = require "insist"
local say = require "say"

local downstream = {}

local garbled -- the first entry that carried no job

local function receive(reader, entry, seen)
  local job = ledger.identify(entry.fields)
  if not job then
    garbled = garbled or { stream = reader.stream, id = entry.id, fields = entry.fields }
    return
  end
  if not job.id then ledger.bind(job, entry.id, reader.stream) end
  local key = entry.fields[reader.unique]
  if seen[key] then
    if seen[key] ~= job then job.shadowed_by = seen[key] end
    local places = { job = job.key, field = reader.unique }
    sim.effect(say("{job} skipped: the {field} is not new", places), job.key)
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

local function tell_garbled()
  local job, wrong = ledger.by_key(garbled.fields.job), {}
  if not job then
    return say("Entry {id} of {stream} has no field 'job' that names a job.", garbled)
  end
  for name, value in pairs(job.fields) do
    if garbled.fields[name] ~= value then wrong[#wrong + 1] = name end
  end
  table.sort(wrong)
  return say("In entry {id} of {stream}, the field '{field}' is not what {job} has.",
    { id = garbled.id, stream = garbled.stream, field = wrong[1], job = job.key })
end

-- As check.nothing_lost, and every entry that the reader got carried a job.
function downstream.nothing_lost(options)
  local lost = check.nothing_lost(options)
  local judge = lost.judge
  function lost.judge()
    if not garbled then return judge() end
    return tell_garbled(), { stream = garbled.stream, id = garbled.id }
  end
  return lost
end

-- No job has had options.what twice, whatever the faults.
function downstream.no_effect_twice(options)
  local what = insist.on(options, "what", "string")
  local title = say("no job is {what} twice", { what = what })
  return check.new({ name = "no-effect-twice", title = title }, options, function()
    for _, job in ipairs(ledger.jobs) do
      local again = ledger.effects(job, what)[2]
      if again then
        local places = { job = job.key, first = job.entries[1], second = job.entries[2] }
        return say("{job} was added twice: as {first}, and again as {second}.", places),
          check.blame(job, again, ledger.effects(job, what)[1])
      end
    end
  end)
end

return downstream
