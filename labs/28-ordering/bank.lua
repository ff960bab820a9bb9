-- The bank's events, and the judges of their order.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local bank = { streams = { "events:1", "events:2", "events:3" }, stream_of = {},
  many_accounts = 30, share = { 80, 100 } }

local function account_of(holder)
  return tostring(sim.draw("account", holder, 1000, 9999))
end

local function new_event(holder, due)
  local job = ledger.new()
  job.due, job.fields.account = due, account_of(holder)
end

-- Makes all the events, each with the time at which it is due. Returns the last one's.
function bank.plan(run)
  local due, backlog, crowd = 0, run.backlog or 0, 0
  if run.crowd then backlog, crowd = 0, backlog end
  for _ = 1, backlog do new_event(1, 0) end
  for n = 1, run.jobs do
    local holder = n <= run.accounts and n or sim.draw("holder", n, 1, run.accounts)
    due = due + ledger.draw("gap", n, run.gap)
    if crowd > 0 and n >= run.jobs - 1 then
      -- Two accounts come back, the later first: streams dealt in turn cannot suit both by luck.
      holder = math.min(run.jobs - n + 1, run.accounts)
    end
    if n == math.max(1, run.jobs - 1) then
      for stranger = 1, crowd do new_event(run.accounts + stranger, due) end
    end
    if n == run.jobs then due = due + (run.silence or 0) + (run.closed_for or 0) end
    new_event(holder, due)
  end
  return due
end

-- Puts the last event off until the workers have idled for `steps` steps, or for `ms`. So the less
-- often they poll, the longer the silence that the run can afford. Returns how much of it is left.
function bank.put_off_the_last(ms, steps)
  local job, stride = ledger.jobs[#ledger.jobs], 10000
  local latest, last_step = sim.elapsed() + ms, sim.step() + steps
  while sim.elapsed() < latest and sim.step() < last_step do
    job.due = sim.elapsed() + 2 * stride
    sim.sleep(stride)
  end
  return job.due - sim.elapsed()
end

local handed = 0

function bank.next_event()
  local job = ledger.jobs[handed + 1]
  while not job do sim.sleep(3600000) end
  repeat sim.sleep(math.max(0, job.due - sim.elapsed())) until sim.elapsed() >= job.due
  sim.work(2, job.key)
  handed = handed + 1
  return job.fields
end

-- Binds each job to the entry that the router makes for it.
function bank.follow_entries()
  local last = { "0", "0", "0" }
  while true do
    local reply = redis.call("XREAD", "BLOCK", 0, "STREAMS",
      bank.streams[1], bank.streams[2], bank.streams[3], table.unpack(last))
    for _, entry in ipairs(redis.entries(reply)) do
      local job = ledger.identify(entry.fields)
      if job and not job.id then ledger.bind(job, entry.id, entry.stream) end
      last[tonumber(entry.stream:sub(-1))] = entry.id
    end
  end
end

local function had_a_worker(stream, step)
  for _, event in ipairs(sim.events("start")) do
    if event.step < step and bank.stream_of[event.actor] == stream then return true end
  end
  return false
end

function bank.why_not_applied(job)
  local removal = job.id and check.last(job, nil, "trimmed", "deleted")
  if not removal or check.last(job, removal.step, "acked") then
    return check.whereabouts(job, "bank")
  end
  local sentence = had_a_worker(removal.stream, removal.step)
      and "{actor} removed it from {stream}."
    or "{actor} removed it from {stream}, whose worker had not started yet."
  return say(sentence, removal), { step = removal.step }
end

function bank.keeps_its_stream()
  local latest = {}
  for _, job in ipairs(ledger.jobs) do
    local account = job.fields.account
    local earlier = job.stream and latest[account]
    if earlier and earlier.stream ~= job.stream then
      return say("Of the account {account}, {earlier} went to {first}, and {job} to {second}.",
          { account = account, earlier = earlier.key, first = earlier.stream, job = job.key,
            second = job.stream }),
        check.blame(job, check.last(job, nil, "added"), check.last(earlier, nil, "added"))
    end
    if job.stream then latest[account] = job end
  end
end

function bank.never_goes_back()
  local latest = {}
  for _, job in ipairs(ledger.jobs) do
    local first, earlier = ledger.effects(job, "applied")[1], latest[job.fields.account]
    local repeats = earlier and ledger.effects(earlier, "applied")
    if first and earlier and repeats[#repeats].step > first.step then
      return say("{earlier} was applied again after {job}, a later event of its account.",
        { earlier = earlier.key, job = job.key }), check.blame(earlier, repeats[#repeats], first)
    end
    if first then latest[job.fields.account] = job end
  end
end

function bank.work_is_shared()
  local accounts, served, is_counted = 0, {}, {}
  for _, job in ipairs(ledger.jobs) do
    local event, account = ledger.effects(job, "applied")[1], job.fields.account
    if event and not is_counted[account] then
      local stream = bank.stream_of[event.actor] or event.actor
      is_counted[account], accounts, served[stream] = true, accounts + 1, (served[stream] or 0) + 1
    end
  end
  if accounts < bank.many_accounts then return end
  for stream, count in pairs(served) do
    if count * bank.share[2] > accounts * bank.share[1] then
      return say("Of {accounts} accounts, {count} were served by the owner of {stream}.",
        { accounts = accounts, count = count, stream = stream })
    end
  end
end

return bank
