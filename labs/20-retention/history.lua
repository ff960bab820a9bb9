-- The stream as the worker finds it, hours old, and the other teams' groups that read it.
local ledger = require "ledger"

local history = { groups = {} }

local names = { "billing", "search", "stats", "fraud" }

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

function history.is_kept(job)
  local found = sim.peek("XRANGE", "jobs", job.id, job.id)
  return found and found[1] ~= nil
end

local function finish(group, entry)
  local job = ledger.by_id(entry.id)
  if job and history.is_kept(job) then ledger.record(job, "read by " .. group) end
  redis.pcall("XACK", "jobs", group, entry.id)
end

-- Reads one entry after another, and stalls before or after it is handed entry number stall.at.
-- With stall.batch, that read takes so many entries at once. With stall.keeps, it holds only so
-- many of them, the oldest, and finishes the others first.
local function read(group, stall)
  for n = 1, math.huge do
    if n == stall.at and not stall.holding then sim.sleep(stall.ms) end
    local reply = redis.pcall("XREADGROUP", "GROUP", group, group,
      "COUNT", n == stall.at and stall.batch or 1, "BLOCK", 0, "STREAMS", "jobs", ">")
    if reply.err then return end
    local entries = redis.entries(reply)
    while n == stall.at and stall.keeps and #entries > stall.keeps do
      finish(group, table.remove(entries))
    end
    sim.sleep(n == stall.at and stall.holding and stall.ms or 100)
    for _, entry in ipairs(entries) do finish(group, entry) end
  end
end

-- Starts `audit` and a group whose name depends on the seed. Each stalls as run.stalls says, or
-- else as the seed does. Returns the time that the longer stall takes.
function history.start_readers(run)
  history.groups = { "audit", names[sim.draw("group", 1, 1, #names)] }
  local longest_ms = 0
  for i, group in ipairs(history.groups) do
    local stall = run.stalls and run.stalls[i] or {
      at = sim.draw("stall at", i, 1, 4),
      ms = sim.draw("stall for", i, 0, 15000),
      holding = sim.draw("holding", i, 0, 1) == 1,
    }
    longest_ms = math.max(longest_ms, stall.ms or 0)
    redis.call("XGROUP", "CREATE", "jobs", group, "0")
    sim.task(group, read, group, stall)
  end
  return longest_ms
end

return history
