-- Starting the student's actors, and bringing a run to its end.
local insist = require "insist"

local cast = { names = sim.table(4, 0) } -- an empty list, with room for four

-- Starts the student's file under a name. Further arguments reach it as `...`.
function cast.start(name, ...)
  cast.names[#cast.names + 1] = name
  sim.spawn(name, sim.student, ...)
end

-- Starts it under each of these names.
function cast.start_all(names)
  for _, name in ipairs(names) do
    cast.start(name)
  end
end

-- Before any actor starts: waits until `ms` before midnight UTC, when a date in a key changes.
function cast.begin_before_midnight(ms)
  sim.sleep(-(sim.now() + ms) % 86400000)
  sim.task("calendar", function()
    sim.sleep(ms)
    sim.note("Midnight passes: it is another day.")
  end)
end

-- Makes a stream with no entries and no groups.
function cast.create_stream(stream)
  redis.call("XGROUP", "CREATE", stream, "none", "$", "MKSTREAM")
  redis.call("XGROUP", "DESTROY", stream, "none")
end

-- (stream, group): how many entries are pending in the stream's group, or in all of its groups.
cast.pending = sim.pending

-- Whether the group has read all of the stream, and has nothing pending.
function cast.is_drained(stream, group)
  if cast.pending(stream, group) > 0 then return false end
  for _, info in ipairs(redis.map(sim.peek("XINFO", "GROUPS", stream))) do
    if info.name == group then
      if info.lag then return info.lag == 0 end
      -- After a deletion, Redis may not know the lag.
      return not sim.peek("XRANGE", stream, "(" .. info["last-delivered-id"], "+", "COUNT", 1)[1]
    end
  end
  return false
end

local function last_fault(ending)
  local time, has_started = 0, {}
  for _, event in ipairs(sim.events("fault", "start")) do
    -- A poisoned job can fail for ever, which must not put off the deadline for ever.
    if event.fault and event.fault ~= "fail" then time = event.time end
    if event.kind == "start" then
      if has_started[event.actor] then time = event.time end
      has_started[event.actor] = true
    end
  end
  local counts_from_end = { pause = ending.after_pauses, crash = ending.after_downtime }
  for _, setback in ipairs(next(counts_from_end) and sim.setbacks() or {}) do
    if counts_from_end[setback.fault] then time = math.max(time, setback.ends) end
  end
  return time
end

-- Waits for the goal until ending.deadline ms after `since` or after the last fault or restart.
local function await(ending, since)
  local goal, deadline = ending.goal, ending.deadline
  local began = sim.elapsed()
  while not goal() do
    local now = sim.elapsed()
    if now >= since + deadline then since = math.max(since, last_fault(ending)) end
    if now >= since + deadline then return false end
    sim.sleep(math.min(250 + (now - began) // 8, since + deadline - now))
  end
  return true
end

local function is_anyone_working()
  for _, name in ipairs(cast.names) do
    if sim.state(name) == "working" then return true end
  end
  return false
end

-- Lets the actors show what they do once all is done. One that is then in a service may be about
-- to repeat a job, and gets to finish.
local function settle(ending, latest)
  sim.sleep(ending.settle or 1000)
  if ending.goes_on then return end
  while is_anyone_working() and sim.elapsed() < latest do sim.sleep(250) end
end

-- Whether a crashed actor's downtime ends in this very ms, so that it may have yet to start.
local function is_restart_due()
  local now = sim.elapsed()
  for _, setback in ipairs(sim.setbacks()) do
    if setback.fault == "crash" and setback.time < now and setback.ends == now then return true end
  end
  return false
end

local insist_on_ending =
  insist.on_only "goal deadline after_downtime after_pauses goes_on restart settle"

-- The end of a play function, once the last job is in. Faults can strike until the goal holds; then
-- comes the calm, in which the actors named in `restart` come back if they are down. The run ends
-- `settle` ms after the goal holds, or `deadline` ms after the last job, fault or restart. With
-- `after_pauses`, a pause counts from its end and not from its start; with `after_downtime`, so
-- does a crash. With `goes_on`, it does not wait for a service call in progress, since the play
-- function will.
function cast.finish(ending)
  insist.on(ending, "goal", "function")
  insist.on(ending, "deadline", "number")
  if ending.restart then insist.on(ending, "restart", "table") end
  insist_on_ending(ending)
  local since = sim.elapsed()
  await(ending, since)
  local calm_from = sim.elapsed()
  sim.calm()
  if sim.elapsed() > calm_from or is_restart_due() then -- an outage has only just ended
    since = sim.elapsed()
  end
  for _, name in ipairs(ending.restart or {}) do
    if sim.state(name) == "crashed" then
      sim.restart(name)
      since = sim.elapsed()
    end
  end
  cast.deadline = ending.deadline -- for the messages in check.lua
  if await(ending, since) then
    settle(ending, since + ending.deadline)
    await(ending, since)
  end
end

return cast
