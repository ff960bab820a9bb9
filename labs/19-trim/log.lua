-- The log stream of 19-trim, the dashboard that shows its length, and the rules on both.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local log = { least = 10, most = 20 }

local NODE_ENTRIES = 5

local shown, untruth -- the dashboard's last effect; its first wrong one, with both numbers

-- Starts the log with some old lines, in nodes so small that ~ shows on a short stream.
function log.create(lines)
  redis.call("CONFIG", "SET", "stream-node-max-entries", NODE_ENTRIES)
  for n = 1, lines do
    redis.call("XADD", "log", n, "job", "old")
  end
end

-- The service.
function log.show_length(value)
  local number = tonumber(value) and math.tointeger(tonumber(value))
  if not number then sim.reject("it takes a whole number") end
  local length = sim.peek("XLEN", "log") or 0
  local text = say("the dashboard shows {number}", { number = number })
  shown = { length = length, event = sim.effect(text) }
  if number ~= length then
    untruth = untruth or { number = number, length = length, event = shown.event }
  end
end

local function crashed_after(step)
  for _, event in ipairs(sim.events("fault")) do
    if event.fault == "crash" and event.step > step then return true end
  end
  return false
end

-- The events of these kinds in the log.
local function changes(...)
  local events = {}
  for _, event in ipairs(sim.events(...)) do
    if event.stream == "log" then events[#events + 1] = event end
  end
  return events
end

-- The log never has more than log.most lines, and is never cut to fewer than log.least.
function log.judge_length()
  local events, length = changes("added", "trimmed", "deleted"), 0
  if #changes("added") - #changes("trimmed", "deleted") ~= (sim.peek("XLEN", "log") or 0) then
    return say "The whole log was deleted or replaced."
  end
  for i, event in ipairs(events) do
    length = length + (event.kind == "added" and 1 or -1)
    -- XADD trims after it adds: only the end of a step counts.
    if not (events[i + 1] and events[i + 1].step == event.step) then
      if length > log.most then
        return say("The log grew to {n} lines.", { n = length }), { step = event.step }
      elseif length < log.least and event.kind ~= "added" then
        return say("The log was cut to a length of {n}.", { n = length }), { step = event.step }
      end
    end
  end
end

-- Whether an XADD or XTRIM of the log asks for any trim but MAXLEN ~ 10.
local function has_other_cap(words)
  for i = 3, #words do
    local word = words[i]:upper()
    if word == "*" then return false end -- XADD's options end at its ID
    if word == "MINID" then return true end
    if word == "MAXLEN" then return words[i + 1] ~= "~" or tonumber(words[i + 2]) ~= log.least end
  end
end

-- Lines are removed by MAXLEN ~ 10 alone. An exact trim keeps the same limits, at a higher cost.
function log.judge_cap()
  for _, event in ipairs(sim.commands("XADD", "XTRIM", "XDEL", "XDELEX")) do
    local words, deletes = event.words, event.command == "XDEL" or event.command == "XDELEX"
    if words[2] == "log" and (deletes or has_other_cap(words)) then
      return say("alice capped the log otherwise than with MAXLEN ~ {n}.", { n = log.least }), event
    end
  end
end

-- Each mail that was sent has had a line, unless a crash got in the way.
function log.judge_lines()
  local logged = {}
  for _, event in ipairs(sim.commands("XADD")) do
    local words = event.words
    if words[2] == "log" and not (event.reply and event.reply.err) then
      for key in table.concat(words, " "):gmatch("m%d+") do
        logged[key] = true
      end
    end
  end
  for _, job in ipairs(ledger.jobs) do
    local sent = ledger.effects(job, "sent")[1]
    if sent and not logged[job.key] and not crashed_after(sent.step) then
      return say("{job} was sent, but no line of the log names it.", { job = job.key }),
        check.blame(job)
    end
  end
end

-- The dashboard has kept up with the log, unless a crash got in the way.
function log.judge_fresh()
  local length = sim.peek("XLEN", "log") or 0
  if shown and shown.length == length then return end
  local events = changes("added", "trimmed", "deleted")
  local last = events[#events]
  if last and last.actor == "alice" and not crashed_after(last.step) then
    local sentence = shown
        and "In the end the log's length is {length}, but the dashboard still shows {shown}."
      or "In the end the log's length is {length}, but the dashboard shows nothing."
    return say(sentence, { length = length, shown = shown and shown.length }),
      { step = last.step }
  end
end

function log.judge_dashboard()
  if not untruth then return log.judge_fresh() end
  return say("The dashboard showed {number} when the log's length was {length}.", untruth),
    untruth.event
end

return log
