-- The lab's own actors: the worker, and those who cancel a mail or fill the memory.
local ledger = require "ledger"
local say = require "say"

local office = { mail_ms = { 50, 200 } }

local NEVER = 24 * 3600000

function office.add_history(count)
  for n = 1, count do
    redis.call("XADD", "jobs", n .. "-0", "finished", n)
  end
  redis.call("XGROUP", "CREATE", "jobs", "archive", "0", "MKSTREAM")
  redis.call("XGROUP", "CREATE", "jobs", "mail", "$")
  redis.call("XGROUP", "CREATE", "jobs", "stats", "$")
end

-- Binds each job to its entry, and keeps the group stats ahead of mail.
function office.count()
  while true do
    for _, entry in ipairs(redis.entries(redis.call("XREADGROUP", "GROUP", "stats", "counter",
      "BLOCK", 0, "NOACK", "STREAMS", "jobs", ">"))) do
      local job = ledger.identify(entry.fields)
      if job and not job.id then ledger.bind(job, entry.id, "jobs") end
    end
  end
end

function office.work()
  local run = sim.run()
  for turn = 0, math.huge do
    if turn == run.stall_after and run.stall > 0 then
      sim.note(say("The worker stands still for {stall} ms.", run))
      sim.sleep(run.stall)
    end
    local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", "worker",
      "COUNT", 1, "BLOCK", 0, "STREAMS", "jobs", ">"))[1]
    local job = ledger.identify(entry.fields)
    if job then
      sim.sleep(ledger.duration(job, "sent", table.unpack(office.mail_ms)))
      ledger.record(job, "sent")
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

local function waiting_entries()
  for _, group in ipairs(redis.map(sim.peek("XINFO", "GROUPS", "jobs"))) do
    if group.name == "mail" then
      return redis.entries(sim.peek("XRANGE", "jobs", "(" .. group["last-delivered-id"], "+"))
    end
  end
  return {}
end

-- Cancels the newest entry that waits, or with run.cancels_oldest the oldest.
function office.cancel()
  local run = sim.run()
  sim.wait(run.cancel_at or NEVER)
  local waiting = waiting_entries()
  local entry = waiting[run.cancels_oldest and 1 or #waiting]
  local job = entry and ledger.identify(entry.fields)
  if job then
    job.is_cancelled = true
    redis.call("XDEL", "jobs", entry.id)
  end
end

-- Lowering the limit has the same effect on an XADD as filling the memory has.
function office.fill_memory()
  local run = sim.run()
  sim.wait(run.full_at or NEVER)
  sim.note(say("Memory is full for {full_for} ms.", run))
  redis.call("CONFIG", "SET", "maxmemory", 1)
  sim.sleep(run.full_for)
  redis.call("CONFIG", "SET", "maxmemory", "1mb")
end

return office
