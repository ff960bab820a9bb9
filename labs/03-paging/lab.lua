local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local prose = require "prose"
local say = require "say"

local figures = { page = 10, call = { 1, 2 }, deadline = 10000 }

local READS = { "XRANGE", "XREVRANGE", "XREAD", "XREADGROUP" }

-- Leaves a hole in the stream: entries that were added, and then deleted.
local function leave_hole(size)
  for _ = 1, size do
    redis.call("XDEL", "jobs", redis.call("XADD", "jobs", "*", "job", "cancelled"))
  end
end

local function is_finished()
  return sim.state("alice") == "finished"
end

-- The set of IDs that a command has returned, inside a transaction or not.
local function returned_by(command)
  local ids = {}
  local function gather(reply)
    if type(reply) ~= "table" then return end
    if type(reply[1]) == "string" then
      ids[reply[1]] = true
    else
      for _, item in ipairs(reply) do
        gather(item)
      end
    end
  end
  for _, event in ipairs(sim.commands(command, "EXEC")) do
    gather(event.reply)
  end
  return ids
end

-- Why a job was left out of the pass that reads with `command`.
local function left_out(command)
  return function(job)
    if not is_finished() then return "The script was still running." end
    local reads = sim.commands(command)
    if #reads == 0 then return say("No {command} was sent.", { command = command }) end
    local told = returned_by(command)[job.id] and "{command} returned it, as {id}."
      or "No {command} returned it. Its ID is {id}."
    return say(told, { command = command, id = job.id }), { step = reads[#reads].step }
  end
end

-- The second pass goes by what XREVRANGE returns, and not by a copy of the first.
local function judge_backwards()
  local ids = returned_by("XREVRANGE")
  for n = #ledger.jobs, 1, -1 do
    local job = ledger.jobs[n]
    if job.effects.displayed and not ids[job.id] then
      return say("{job} was displayed, but no XREVRANGE returned it.", { job = job.key }),
        check.blame(job, job.effects.displayed[1])
    end
  end
end

-- XINFO STREAM FULL returns entries too: 10 by default, and all of them with COUNT 0.
local function judge_dumps()
  for _, event in ipairs(sim.distinct("XINFO")) do
    local count = tonumber(check.option(event.words, "COUNT"))
    if count and (count == 0 or count > figures.page) then
      return "alice asked XINFO for more than a page of entries.", event
    end
  end
end

return {
  title = "Read a long stream a page at a time",
  hints = {
    "The last ID of one page says where the next begins. Should that entry be on both?",
    'Loop until a page is empty. "(" before an ID leaves it out of a range. XREVRANGE takes the '
      .. "high end first, so that is the one to move.",
    'In Lua: local from = "-"; repeat local page = redis.entries(redis.call("XRANGE", '
      .. '"jobs", from, "+", "COUNT", 10)); for _, entry in ipairs(page) do '
      .. 'export(entry.fields); from = "(" .. entry.id end until #page == 0'
      .. "\n\nIn Python:"
      .. '\n    start = "-"'
      .. '\n    while page := r.xrange("jobs", start, "+", count=10):'
      .. "\n        for entry_id, fields in page:"
      .. "\n            streamlab.export(fields)"
      .. '\n            start = "(" + entry_id',
  },

  setting = { jobs = 23, gap = { 0, 1 }, hole_every = 4 },
  story = { jobs = 13, gap = { 1, 900 } },
  directed = {
    { name = "one busy millisecond", jobs = 25, gap = { 0, 0 } },
    { name = "full pages only", jobs = 20, gap = { 1, 1 } },
    { name = "a long stream with holes", jobs = 150, hole = 1 },
    { name = "one entry", jobs = 1 },
    { name = "no entry", is_empty = true },
    { name = "a very busy millisecond, and a page after it", jobs = 150, burst = 140,
      gap = { 1, 1 } },
  },

  figures = figures,
  ranges = {
    jobs = { 1, 150 },
    gap = { 0, 86400000, each = true, open = true },
    burst = { 2, 140, open = true },
    ahead = { 1, 86400000, open = true },
    hole = { 1, 25, open = true },
    hole_every = { 2, 20, open = true },
    pace = ledger.paces,
  },

  services = {
    export = ledger.service("exported", table.unpack(figures.call)),
    display = ledger.service("displayed", table.unpack(figures.call)),
  },

  play = function(run)
    cast.create_stream("jobs")
    if run.ahead then redis.call("SIM", "CLOCK", run.ahead) end
    if not run.is_empty then
      ledger.produce("jobs", run, function(job)
        if run.hole and job.n % run.hole_every == 0 then leave_hole(run.hole) end
      end)
    end
    if run.ahead then redis.call("SIM", "CLOCK", -run.ahead) end
    cast.start("alice")
    cast.finish { goal = is_finished, deadline = figures.deadline, settle = 0 }
    if is_finished() then cast.deadline = nil end -- what is missing was left out, and is not late
  end,

  outcome = function()
    return ledger.outcome(function(job)
      return prose.list(ledger.fate(job, "exported"), ledger.fate(job, "displayed"))
    end)
  end,

  checks = {
    check.all_of {
      check.no_effect_twice { what = "exported" },
      check.no_effect_twice { what = "displayed" },
      title = "no entry comes twice",
      hint = 'a range includes both its ends, unless one has "(" before it.',
    },
    {
      name = "finishes",
      title = "the script ends",
      progress = true,
      hint = "move the range on, and stop at an empty page. In Lua, {} is true: test #page == 0.",
      judge = function()
        if is_finished() then return end
        return say("The script was still running after {s} s.", { s = figures.deadline / 1000 }),
          { actor = "alice", step = sim.step() }
      end,
    },
    check.all_of {
      check.nothing_lost { what = "exported", why = left_out("XRANGE") },
      check.nothing_lost { what = "displayed", why = left_out("XREVRANGE") },
      title = "every entry is exported and displayed",
      points = 2,
      hint = "go on from the whole last ID: entries share milliseconds. XREVRANGE takes + first.",
    },
    check.all_of {
      check.order_per_key { what = "exported" },
      check.order_per_key { what = "displayed", reversed = true },
      { judge = judge_backwards },
      title = "export goes oldest first, and display newest first",
      hint = "XRANGE pages forwards, and XREVRANGE backwards. Take each page in its own order.",
    },
    check.all_of {
      check.largest_count { commands = READS, most = figures.page },
      { judge = judge_dumps },
      points = 2,
      hint = "a stream can be larger than your memory, and Redis serves nobody else meanwhile.",
    },
    check.stream_intact { stream = "jobs" },
  },
}
