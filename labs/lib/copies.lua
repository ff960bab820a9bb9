-- Which job each entry of the run carries, whoever added it: the one that its field `job` names.
-- The ledger asks here about a job that has been forwarded. A lab asks the ledger.

local function key_in(words)
  for i = #words - 1, 4, -2 do
    if words[i] == "job" then return words[i + 1] end
  end
end

-- For each actor, the MULTIs and XADDs that it sent, newest first.
local function transactions()
  local sent, events = {}, sim.commands("MULTI", "XADD")
  for i = #events, 1, -1 do
    local actor = events[i].actor
    sent[actor] = sent[actor] or {}
    table.insert(sent[actor], events[i])
  end
  return sent
end

-- An entry that EXEC added has its words in the next of the XADDs that were queued for it.
local function take_queued(sent, added)
  local queued = {}
  while sent[1] and sent[#sent].step < added.step do
    local event = table.remove(sent)
    if event.command == "MULTI" then queued = {} else queued[#queued + 1] = event end
  end
  -- One EXEC can add several entries, so keep what is left of the last MULTI.
  sent.queued = queued[1] and queued or sent.queued or {}
  for i, event in ipairs(sent.queued) do
    if event.words[2] == added.stream then return table.remove(sent.queued, i).words end
  end
  return {}
end

local as_of, by_key, key_by_entry

local function look()
  if as_of == sim.step() then return end
  as_of, by_key, key_by_entry = sim.step(), {}, {}
  local sent
  for _, added in ipairs(sim.events("added")) do
    local words = added.words
    if added.command == "EXEC" then
      sent = sent or transactions()
      words = take_queued(sent[added.actor] or {}, added)
    end
    local key = key_in(words)
    if key then
      by_key[key] = by_key[key] or {}
      table.insert(by_key[key], added)
      key_by_entry[added.id .. " " .. added.stream] = key
    end
  end
end

-- The `added` events of the entries that carry the job with this key, oldest first.
local function of(key)
  look()
  return by_key[key] or {}
end

-- The key of the job that an entry carries, or nil.
local function key_of(stream, id)
  look()
  return key_by_entry[id .. " " .. stream]
end

return { of = of, key_of = key_of }
