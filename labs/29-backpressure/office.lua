-- The lab's own actors: the worker, and those who cancel a mail or fill the memory.
local ledger = require "ledger"
local say = require "say"

-- `delays` has the time and the length of the worker's stall and of the full memory, once begun.
local office = { mail_ms = { 50, 200 }, most_jobs = 60, longest_stall = 60000, longest_full = 30000,
  delays = {} }

local NEVER = 24 * 3600000

local function delay(ms)
  table.insert(office.delays, { time = sim.elapsed(), ms = ms })
  sim.sleep(ms)
end

-- Waits until the producer has tried again and fallen asleep, or else until the time `latest`.
local function await_try(latest)
  local has_tried = false
  while sim.elapsed() < latest do
    local step = sim.step()
    sim.sleep(math.min(20, latest - sim.elapsed()))
    if has_tried and sim.step() == step then return end
    has_tried = sim.step() > step
  end
end

local function has_more_to_add()
  return not ledger.jobs[#ledger.jobs].id
end

-- Once next_job has run out it waits for ever, so a mail that is made later would never be had.
local function make_the_most_work()
  if office.has_run_out or not has_more_to_add() then return end
  sim.run().pace = "most"
  while #ledger.jobs < office.most_jobs do ledger.new() end
end

-- The worst delay for a producer whose pause grows. It ends just after the last try that `most` ms
-- have room for, so that the longest sleep is wasted, and then comes the most work.
local function worst_delay(most)
  local record, pause = { time = sim.elapsed(), ms = most }, nil
  local latest = record.time + most
  table.insert(office.delays, record)
  while has_more_to_add() do
    local before, earlier_pause = sim.elapsed(), pause
    await_try(latest)
    pause = sim.elapsed() - before
    if sim.elapsed() + pause * pause / (earlier_pause or pause) >= latest then
      make_the_most_work()
      break
    end
    local waited = sim.elapsed() - record.time
    if waited > 2000 and pause < waited / 4 then break end -- Its pause is not growing.
  end
  record.ms = sim.elapsed() - record.time
  return record
end

function office.add_history(run)
  for n = 1, run.history do
    redis.call("XADD", "jobs", n .. "-0", "finished", n)
  end
  redis.call("XGROUP", "CREATE", "jobs", run.others.behind, "0", "MKSTREAM")
  redis.call("XGROUP", "CREATE", "jobs", "mail", "$")
  redis.call("XGROUP", "CREATE", "jobs", run.others.ahead, "$")
end

-- Binds each job to its entry, and keeps one of the other groups ahead of mail.
function office.count()
  local group = sim.run().others.ahead
  while true do
    for _, entry in ipairs(redis.entries(redis.call("XREADGROUP", "GROUP", group, "counter",
      "BLOCK", 0, "NOACK", "STREAMS", "jobs", ">"))) do
      local job = ledger.identify(entry.fields)
      if job and not job.id then ledger.bind(job, entry.id, "jobs") end
      local meant = not job and ledger.by_key(entry.fields.job)
      if meant then meant.garbled_as = entry.id end
    end
  end
end

function office.work()
  local run = sim.run()
  for turn = 0, math.huge do
    if turn == run.stall_after and run.worst == "stall" then
      sim.note(say("The worker stands still."))
      sim.note(say("The worker goes on, after {ms} ms.", worst_delay(office.longest_stall)))
    elseif turn == run.stall_after and run.stall > 0 then
      sim.note(say("The worker stands still for {stall} ms.", run))
      delay(run.stall)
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
  sim.wait(run.full_after_stall and run.stall + (run.full_at or 0) or run.full_at or NEVER)
  local is_worst = run.worst == "full"
  sim.note(say(is_worst and "Memory is full." or "Memory is full for {full_for} ms.", run))
  redis.call("CONFIG", "SET", "maxmemory", 1)
  if is_worst then
    sim.note(say("Memory is free again, after {ms} ms.", worst_delay(office.longest_full)))
  else
    delay(run.full_for)
  end
  redis.call("CONFIG", "SET", "maxmemory", "1mb")
end

return office
