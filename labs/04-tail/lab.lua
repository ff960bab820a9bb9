local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local say = require "say"

local figures = { show = { 20, 100 }, margin = 1000, deadline = 30000, polls = 300 }

local shown = { alice = "shown by alice", bob = "shown by bob" }
local show_as = {
  alice = ledger.service(shown.alice, table.unpack(figures.show)),
  bob = ledger.service(shown.bob, table.unpack(figures.show)),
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

local function is_alice_reading()
  local read
  for _, event in ipairs(sim.distinct("XREAD")) do
    if event.actor == "alice" then read = event end
  end
  return read and check.option(read.words, "BLOCK") and sim.state("alice") == "waiting"
end

-- Why a reader missed a job: the first read that started beyond it usually shows that.
local function missed_by(name)
  return function(job)
    for _, read in ipairs(sim.events("read")) do
      if read.actor == name and read.id == job.id then
        return say("{reader} did read it, though.", { reader = name })
      end
    end
    local added = check.last(job, nil, "added")
    for _, read in ipairs(sim.commands("XREAD")) do
      if read.actor == name and read.step > added.step then
        local from = read.words[#read.words]
        local is_id, order = pcall(redis.compare, from, job.id)
        if from == "$" or is_id and order >= 0 then
          return say("It came while {reader} was not waiting, and then a read began past it, "
            .. "at {id}.", { reader = name, id = from }), { step = read.step }
        end
      end
    end
    local told = sim.state(name) == "finished" and "{reader} had reached the end of the file."
      or "{reader} never read it."
    return say(told, { reader = name }), { actor = name }
  end
end

local function shows_every_entry(name)
  return check.nothing_lost {
    what = shown[name], except = is_old, why = missed_by(name), within = figures.deadline,
  }
end

local function judge_old()
  for _, job in ipairs(ledger.jobs) do
    local event = ledger.effects(job, shown.alice)[1] or ledger.effects(job, shown.bob)[1]
    if job.is_old and event then
      return say("{job} was shown by {reader}, but was there before the readers started.",
        { job = job.key, reader = event.actor }), check.blame(job, event)
    end
  end
end

-- The new entries. One of them comes after the silence, and perhaps just as a read has timed out.
local function produce(run)
  local after_silence = sim.draw("silence", 0, 1, run.jobs, true)
  for n = 1, run.jobs do
    sim.wait(ledger.draw("gap", n, run.gap) + (n == after_silence and run.silence or 0))
    if run.is_sly or run.ends_in_timeout and n == after_silence and is_alice_reading() then
      await_timeout()
    end
    ledger.add("jobs")
  end
  run.most_waiting = run.old + 10 -- the old entries count as waiting, since nobody shows them
  ledger.keep_coming("jobs", run)
end

return {
  title = "Follow a stream as it grows",
  hints = {
    "$ means the last entry at the moment of this call. What if one came between two calls?",
    "Keep the ID of the last entry that you have shown, and always read from it. You need such "
      .. "an ID before the first entry too: ask for the newest one, once, before the loop.",
    'In Lua: local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", '
      .. '"COUNT", 1))[1]; local last = newest and newest.id or "0-0". Read from last, and set'
      .. " it after each show."
      .. "\n\nIn Python:"
      .. '\n    newest = r.xrevrange("jobs", count=1)'
      .. '\n    last = newest[0][0] if newest else "0-0"  # Read from it; set it after each show.',
  },

  setting = { jobs = 6, old = 2, gap = { 0, 100 }, longest_lull = 300 },
  story = { jobs = 5, gap = { 0, 10 } },
  directed = {
    { name = "entries just after a timeout", jobs = 3, gap = { 1000, 2000 }, is_sly = true },
    { name = "the same, on an empty stream", jobs = 1, old = 0, is_sly = true },
    { name = "one busy millisecond", jobs = 25, old = 12, gap = { 0, 0 } },
    { name = "a quiet day", jobs = 2, old = 0, gap = { 31000, 35000 } },
    { name = "a slow screen", faults = { "slow bob during show for 3s" } },
    { name = "a long past", jobs = 1, old = 150 },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 25 },
    old = { 0, 150 },
    old_gap = { 0, 5000, each = true, open = true },
    age = { figures.margin, 86400000, open = true },
    gap = { 0, 8000, each = true, open = true },
    silence = { 0, 10 * 60000 },
    ends_in_timeout = { one_of = { true } },
    steady = { 0, 45000, open = true },
    steady_gap = { 100, 1000, open = true },
    pace = ledger.paces,
  },
  faults = {
    "slow during show for 1ms..3s",
    "pause after XREAD for 1ms..2s",
    "cue before command: lab",
  },

  services = { show = function(fields) return show_as[sim.name()](fields) end },

  play = function(run)
    cast.create_stream("jobs")
    for n = 1, run.old do
      if run.old_gap then sim.sleep(ledger.draw("old gap", n, run.old_gap)) end
      ledger.add("jobs").is_old = true
    end
    sim.sleep(run.age or figures.margin)
    cast.start_all { "alice", "bob" }
    sim.sleep(figures.margin)
    produce(run)
    cast.finish { goal = is_all_shown, deadline = figures.deadline }
  end,

  outcome = function()
    return ledger.outcome(function(job)
      if job.is_old then return next(job.effects) and "old, but SHOWN" or "old, and left out" end
      return prose.list(ledger.fate(job, shown.alice), ledger.fate(job, shown.bob))
    end)
  end,

  checks = {
    check.all_of {
      shows_every_entry("alice"),
      shows_every_entry("bob"),
      title = "each reader shows every new entry",
      points = 2,
      hint = "read from your last ID, even after a timeout: $ skips all that came before the call. "
        .. "However long the silence, keep on reading, and soon enough.",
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
      judge = judge_old,
    },
    check.stream_intact { stream = "jobs" },
    check.no_busy_polling { most = figures.polls },
  },
}
