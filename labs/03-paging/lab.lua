local cast = require "cast"
local check = require "check"
local ledger = require "ledger"

local READS, PAGE = { "XRANGE", "XREVRANGE", "XREAD", "XREADGROUP" }, 10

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
    if #reads == 0 then return ("No %s was sent."):format(command) end
    local told = returned_by(command)[job.id] and "%s returned it, as %s."
      or "No %s returned it. Its ID is %s."
    return told:format(command, job.id), { step = reads[#reads].step }
  end
end

-- The second pass goes by what XREVRANGE returns, and not by a copy of the first.
local function judge_backwards()
  local ids = returned_by("XREVRANGE")
  for n = #ledger.jobs, 1, -1 do
    local job = ledger.jobs[n]
    if job.effects.displayed and not ids[job.id] then
      return job.key .. " was displayed, but no XREVRANGE returned it.",
        check.blame(job, job.effects.displayed[1])
    end
  end
end

-- XINFO STREAM FULL returns entries too: 10 by default, and all of them with COUNT 0.
local function dumps_stream(words)
  local count = tonumber(check.option(words, "COUNT")) or PAGE
  if count == 0 or count > PAGE then return "asked XINFO for more than a page of entries." end
end

return {
  title = "Read a long stream a page at a time",
  hints = {
    "The last ID of one page says where the next begins. Should that entry be on both?",
    'Loop until a page is empty. "(" .. id leaves that ID out of a range. XREVRANGE takes the high '
      .. "end first, so that is the one to move.",
    'local from = "-"; repeat local page = redis.entries(redis.call("XRANGE", "jobs", from, "+", '
      .. '"COUNT", 10)); for _, entry in ipairs(page) do export(entry.fields); from = "(" .. '
      .. "entry.id end until #page == 0",
  },

  setting = { jobs = 23, gap = { 0, 1 } },
  story = { jobs = 13, gap = { 1, 900 } },
  directed = {
    { name = "one busy millisecond", jobs = 25, gap = { 0, 0 } },
    { name = "full pages only", jobs = 20, gap = { 1, 1 } },
    { name = "a long stream with holes", jobs = 150, has_holes = true },
    { name = "one entry", jobs = 1 },
    { name = "no entry", is_empty = true },
  },

  services = {
    export = ledger.service("exported", 1, 2),
    display = ledger.service("displayed", 1, 2),
  },

  play = function(run)
    cast.create_stream("jobs")
    if not run.is_empty then
      ledger.produce("jobs", run, function(job)
        if run.has_holes and job.n % 4 == 0 then
          redis.call("XDEL", "jobs", redis.call("XADD", "jobs", "*", "job", "cancelled"))
        end
      end)
    end
    cast.start("alice")
    cast.finish { goal = is_finished, deadline = 10000, settle = 0 }
    if is_finished() then cast.deadline = nil end -- what is missing was left out, and is not late
  end,

  outcome = function()
    return ledger.outcome(function(job)
      return ledger.fate(job, "exported") .. ", " .. ledger.fate(job, "displayed")
    end)
  end,

  checks = {
    check.all_of {
      check.no_effect_twice { what = "exported" },
      check.no_effect_twice { what = "displayed" },
      title = "no entry comes twice",
      hint = 'a range includes both its ends, unless one is written "(" .. id.',
    },
    {
      name = "finishes",
      title = "the script ends",
      progress = true,
      hint = "an empty page is {}, which counts as true. Test #page == 0, and move the range on.",
      judge = function()
        if is_finished() then return end
        return "The script was still running after 10 s.", { actor = "alice", step = sim.step() }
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
      hint = "XRANGE pages forwards, and XREVRANGE backwards.",
    },
    check.all_of {
      check.largest_count { commands = READS, most = PAGE },
      check.commands { commands = { "XINFO" }, by_words = true, wrong = dumps_stream },
      points = 2,
      hint = "a stream can be larger than your memory, and Redis serves nobody else meanwhile.",
    },
    check.stream_intact { stream = "jobs" },
  },
}
