-- The bank's events, and the judges of their order.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local bank = { streams = { "events:1", "events:2", "events:3" }, stream_of = {},
  many_accounts = 30, share = { 80, 100 } }

-- Makes all the events, each with the time at which it is due. Returns the last one's.
function bank.plan(run)
  local due = 0
  for n = 1, run.jobs do
    local job = ledger.new()
    local holder = n <= run.accounts and n or sim.draw("holder", n, 1, run.accounts)
    due = due + ledger.draw("gap", n, run.gap) + (n == run.jobs and run.silence or 0)
    job.due, job.fields.account = due, tostring(sim.draw("account", holder, 1000, 9999))
  end
  return due
end

local handed = 0

function bank.next_event()
  local job = ledger.jobs[handed + 1]
  while not job do sim.sleep(3600000) end
  sim.sleep(math.max(0, job.due - sim.elapsed()))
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
