-- The stream as the worker finds it, hours old, and the other teams' groups that read it.
local ledger = require "ledger"
local say = require "say"

local history = { groups = {} }

local HOUR_MS = 3600000

local names = { "billing", "search", "stats", "fraud" }

-- The name of the effect that a group's reading has.
function history.read_by(group)
  return say("read by {group}", { group = group })
end

local function server_ms()
  local time = redis.call("TIME")
  return time[1] * 1000 + time[2] // 1000
end

-- Adds a job that is already so old. job.born is when that was, in ms since the run began.
function history.add(age_ms)
  local job = ledger.new()
  job.born = sim.elapsed() - age_ms
  local id = server_ms() - age_ms .. "-*"
  ledger.bind(job, redis.call("XADD", "jobs", id, redis.flatten(job.fields)))
end

-- How many entries are there at the start.
function history.backlog(run)
  return run.backlog or math.min(run.jobs, #run.ages)
end

-- Adds the entries that are there at the start. Their ages are run.ages, in seconds, unless the
-- schedule has drawn any of these: run.backlog, how many there are; run.age, how old they are in
-- ms; run.ripening, how many of them become an hour old just before `soon_ms` have passed. Some
-- always do in a silence. Given `close_ms`, they do so a few ms apart, from that time on.
function history.add_backlog(run, soon_ms, close_ms)
  local ages = {}
  for n = 1, history.backlog(run) do
    if n <= (run.ripening or run.silence and 4 or 0) then
      local ripe_ms = close_ms and close_ms + 3 * n or soon_ms - sim.draw("ripens", n, 1, 60000)
      ages[n] = HOUR_MS - ripe_ms
    elseif run.age or run.backlog then
      ages[n] = ledger.draw("age", n, run.age or { 0, 3 * HOUR_MS })
    else
      ages[n] = math.floor(run.ages[n] * 1000 + 0.5)
    end
  end
  table.sort(ages)
  for n = #ages, 1, -1 do history.add(ages[n]) end
end

function history.is_kept(job)
  local found = sim.peek("XRANGE", "jobs", job.id, job.id)
  return found and found[1] ~= nil
end

local function finish(group, entry)
  local job = ledger.by_id(entry.id)
  if job and history.is_kept(job) then ledger.record(job, history.read_by(group)) end
  redis.pcall("XACK", "jobs", group, entry.id)
end

-- Waits, and returns whether a cue ended the wait early.
local function is_cued_within(ms)
  local ends = sim.elapsed() + ms
  sim.wait(ms)
  return sim.elapsed() < ends
end

-- Reads one entry after another, and stalls before or after it is handed entry number stall.at.
-- With stall.batch, that read takes so many entries at once. With stall.keeps, it holds only so
-- many of them, the oldest, and finishes the others first. After a cue it reads all it can,
-- which changes the most between two of the student's commands.
local function read(group, stall)
  local is_cued = false
  for n = 1, math.huge do
    if n == stall.at and not stall.holding then is_cued = is_cued_within(stall.ms) end
    local count = is_cued and #ledger.jobs or n == stall.at and stall.batch or 1
    local reply = redis.pcall("XREADGROUP", "GROUP", group, group,
      "COUNT", count, "BLOCK", 0, "STREAMS", "jobs", ">")
    if reply.err then return end
    local entries = redis.entries(reply)
    while n == stall.at and stall.keeps and #entries > stall.keeps do
      finish(group, table.remove(entries))
    end
    is_cued = is_cued_within(n == stall.at and stall.holding and stall.ms or 100)
    for _, entry in ipairs(entries) do finish(group, entry) end
  end
end

local function draw_stall(run, i)
  local stall = {
    at = sim.draw("stall at", i, 1, run.latest_stall or 4),
    ms = ledger.draw("stall for", i, run.stall or { 0, 15000 }),
    holding = sim.draw("holding", i, 0, 1) == 1,
    batch = run.batch,
  }
  if run.batch then stall.keeps = sim.draw("keeps", i, 1, run.batch, true) end
  return stall
end

-- Starts `audit` and a group whose name depends on the seed. Each stalls as run.stalls says, or
-- else as the seed does. Returns the time that the longer stall takes.
function history.start_readers(run)
  history.groups = { "audit", names[sim.draw("group", 1, 1, #names)] }
  local longest_ms = 0
  for i, group in ipairs(history.groups) do
    local stall = run.stalls and run.stalls[i] or draw_stall(run, i)
    longest_ms = math.max(longest_ms, stall.ms or 0)
    redis.call("XGROUP", "CREATE", "jobs", group, "0")
    sim.task(group, read, group, stall)
  end
  return longest_ms
end

return history
