local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local shown = { alice = "shown by alice", bob = "shown by bob" }
local show_as = {
  alice = ledger.service(shown.alice, 20, 100),
  bob = ledger.service(shown.bob, 20, 100),
}

local function is_old(job)
  return job.is_old
end

local function is_all_shown()
  for _, job in ipairs(ledger.jobs) do
    if not (job.is_old or job.effects[shown.alice] and job.effects[shown.bob]) then return false end
  end
  return true
end

-- Lets alice's read time out, and holds her up so that the next entry comes before her next read.
local function await_timeout()
  local reads = sim.commands("XREAD")
  for i = #reads, 1, -1 do
    if reads[i].actor == "alice" then
      local block = reads[i].reply == nil and tonumber(check.option(reads[i].words, "BLOCK")) or 0
      sim.sleep(math.max(reads[i].time + math.min(block, 86400000) - sim.elapsed() - 1, 0))
      sim.pause("alice", 1000)
      return sim.sleep(500)
    end
  end
end

-- Why a reader missed a job: the first read that started beyond it usually shows that.
local function missed_by(name)
  return function(job)
    for _, read in ipairs(sim.events("read")) do
      if read.actor == name and read.id == job.id then return name .. " did read it, though." end
    end
    local added = check.last(job.id, nil, "added")
    for _, read in ipairs(sim.commands("XREAD")) do
      if read.actor == name and read.step > added.step then
        local from = read.words[#read.words]
        local is_id, order = pcall(redis.compare, from, job.id)
        if from == "$" or is_id and order >= 0 then
          return ("It came while %s was not waiting, and then a read began past it, at %s.")
            :format(name, from), { step = read.step }
        end
      end
    end
    local is_gone = sim.state(name) == "finished"
    return name .. (is_gone and " had reached the end of the file." or " never read it."),
      { actor = name }
  end
end

return {
  title = "Follow a stream as it grows",
  hints = {
    "$ means the last entry at the moment of this call. What if one came between two calls?",
    "Keep the ID of the last entry that you have shown, and always read from it. You need such "
      .. "an ID before the first entry too: ask for the newest one, once, before the loop.",
    'local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]; local '
      .. 'last = newest and newest.id or "0-0". Read from last, and set it after each show.',
  },

  setting = { jobs = 6, old = 2, gap = { 0, 100 } },
  story = { jobs = 5, gap = { 0, 10 } },
  directed = {
    { name = "entries just after a timeout", jobs = 3, gap = { 1000, 2000 }, is_sly = true },
    { name = "the same, on an empty stream", jobs = 1, old = 0, is_sly = true },
    { name = "one busy millisecond", jobs = 25, old = 12, gap = { 0, 0 } },
    { name = "a quiet day", jobs = 2, old = 0, gap = { 31000, 35000 } },
    { name = "a slow screen", faults = { "slow bob during show for 3s" } },
    { name = "a long past", jobs = 1, old = 150 },
  },
  faults = { "slow during show for 3s", "pause after XREAD for 2s" },
  most_faults = 2,

  services = { show = function(fields) return show_as[sim.name()](fields) end },

  play = function(run)
    cast.create_stream("jobs")
    for _ = 1, run.old do
      ledger.add("jobs").is_old = true
    end
    sim.sleep(1000)
    cast.start_all { "alice", "bob" }
    sim.sleep(1000)
    for n = 1, run.jobs do
      sim.sleep(sim.draw("gap", n, run.gap[1], run.gap[2]))
      if run.is_sly then await_timeout() end
      ledger.add("jobs")
    end
    cast.finish { goal = is_all_shown, deadline = 30000 }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      if job.is_old then return next(job.effects) and "old, but SHOWN" or "old, and left out" end
      return ledger.fate(job, shown.alice) .. ", " .. ledger.fate(job, shown.bob)
    end)
  end,

  checks = {
    check.all_of {
      check.nothing_lost { what = shown.alice, except = is_old, why = missed_by("alice") },
      check.nothing_lost { what = shown.bob, except = is_old, why = missed_by("bob") },
      title = "each reader shows every new entry",
      points = 2,
      hint = "$ skips all that came before the call. Even after a timeout, read from your last ID.",
    },
    check.all_of {
      check.no_effect_twice { what = shown.alice },
      check.no_effect_twice { what = shown.bob },
      check.order_per_key { what = shown.alice },
      check.order_per_key { what = shown.bob },
      title = "each reader shows an entry once, and in order",
      points = 2,
      hint = "a reply can hold several entries. The next read goes on from the last of them.",
    },
    {
      name = "only-new",
      title = "old entries are left out",
      points = 2,
      hint = "start after the newest entry that is already there.",
      judge = function()
        for _, job in ipairs(ledger.jobs) do
          local what, events = next(job.effects)
          if job.is_old and what then
            return ("%s was %s, but was there before the readers started."):format(job.key, what),
              check.blame(job, events[1])
          end
        end
      end,
    },
    check.stream_intact { stream = "jobs" },
    check.no_busy_polling {},
  },
}
