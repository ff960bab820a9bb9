-- Makes the lab for a worker that someone has brought, from what they said of it to
-- `streamlab probe`. See docs/your-worker.md.
local cast = require "cast"
local check = require "check"
local judges = require "judges"
local ledger = require "ledger"
local sample = require "sample"
local say = require "say"

local HOSTS = { "alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi" }
local RESTART_MS, PROMPT_RESTARTS = 1000, 5

local function start(worker, host)
  local arguments = {}
  for i, argument in ipairs(worker.arguments) do arguments[i] = argument:gsub("{worker}", host) end
  cast.start(host, table.unpack(arguments))
end

-- A worker that has exited comes back on its host. One that has crashed may do so too, or be
-- replaced, as a container is. One that keeps exiting while nothing gets done waits twice as long
-- each time, or else the run would never end.
local function supervise(worker, run)
  local hosts = table.move(cast.names, 1, #cast.names, 1, {})
  local exits = {} -- of each copy, since the last effect
  while true do
    sim.sleep(RESTART_MS)
    for i, host in ipairs(hosts) do
      local state, spare = sim.state(host), HOSTS[#cast.names + 1]
      if state == "crashed" and run.is_replaced and spare then
        hosts[i] = spare
        start(worker, spare)
      elseif state == "crashed" then
        sim.restart(host)
      elseif state == "finished" then
        local exit, effects = exits[i], #sim.events("effect")
        if not exit or exit.effects < effects then
          exit = { effects = effects, count = 0, due = 0 }
        end
        if sim.elapsed() >= exit.due then
          exit.count = exit.count + 1
          exit.due = sim.elapsed() + (RESTART_MS << math.max(0, exit.count - PROMPT_RESTARTS))
          sim.restart(host)
        end
        exits[i] = exit
      end
    end
  end
end

local function effect_of(worker)
  return function(arguments, object)
    local jobs = sample.called_for(arguments, object, ledger.jobs)
    local places = { arguments = table.concat(arguments, ", "):sub(1, 200), n = "{n}" }
    if not jobs then
      sim.reject(say("which job this call is about cannot be told, since it names different ones: "
        .. "({arguments}). Give --effect a function that takes only its own job.", places))
    elseif not jobs[1] then
      sim.reject(say("which job this call is about cannot be told from its arguments: "
        .. "({arguments}). In --entry, write {n} in a value that reaches this function, and in any "
        .. "that the worker uses as a key.", places))
    end
    sim.work(ledger.duration(jobs[1], "done", (worker.takes + 3) // 4, worker.takes), jobs[1].key)
    for _, job in ipairs(jobs) do ledger.record(job, "done") end
  end
end

-- A worker that claims only after an hour is not stuck after ten minutes.
local function patience(worker)
  local longest = 0
  for _, event in ipairs(sim.distinct("XCLAIM", "XAUTOCLAIM", "XREADGROUP", "XPENDING")) do
    local idle = event.command == "XPENDING" and tonumber(check.option(event, "IDLE"))
      or event.command ~= "XPENDING" and check.min_idle(event)
    longest = math.max(longest, math.tointeger(idle or 0) or 0)
  end
  return worker.within or math.max(10 * 60000, 2 * longest)
end

local function play(worker, run)
  redis.call("XGROUP", "CREATE", worker.stream, worker.group, "$", "MKSTREAM")
  for _, command in ipairs(worker.setup) do
    local is_done, cause = pcall(redis.call, table.unpack(command))
    if not is_done then
      run.refusal = say("Redis refused this --setup command: {command}\n{cause}",
        { command = table.concat(command, " "), cause = cause })
      return
    end
  end
  for i = 1, worker.workers do start(worker, HOSTS[i]) end
  sim.task("supervisor", supervise, worker, run)
  for n = 1, run.jobs do
    sim.wait(ledger.draw("gap", n, run.gap))
    local id = redis.call("XADD", worker.stream, "*", table.unpack(sample.entry(worker.entry, n)))
    ledger.bind(ledger.new(), id, worker.stream)
  end
  local function is_over()
    for _, job in ipairs(ledger.jobs) do
      if not judges.is_dealt_with(job) then return false end
    end
    return cast.pending(worker.stream, worker.group) == 0
  end
  if not is_over() then sim.sleep(RESTART_MS) end -- by when it has said how long it waits to claim
  cast.finish { goal = is_over, deadline = patience(worker), after_pauses = true,
    settle = 2 * RESTART_MS }
end

local function checks_of(worker)
  local checks = {}
  local function add(name, title, judge, hint)
    checks[#checks + 1] = { name = name, title = title, judge = judge, hint = hint, points = 0,
      progress = #checks == 0 }
  end
  add("called", say("{effect} is called when nothing goes wrong", worker),
    function(run) return judges.is_called(worker, run) end)
  add("nothing-lost", "no job is lost", function() return judges.lost(worker) end,
    "acknowledge an entry, or mark it as done, only after its effect.")
  add("nothing-stuck", "no job is stuck", function(run) return judges.stuck(worker, run) end,
    "an entry stays pending until its XACK, even if the reply that carried it was lost. Call "
      .. "XAUTOCLAIM now and then. If the worker does recover it, but later, raise --within.")
  if worker.idempotent then return checks end
  add("no-needless-repeat", "no job is done twice where that could be avoided",
    function() return judges.repeated(false) end,
    "claim only after longer than a whole batch takes, and never repeat the effect to retry "
      .. "an XACK.")
  if worker.at_least_once then return checks end
  add("no-repeat", "no job is done twice at all", function() return judges.repeated(true) end,
    say("have the receiver of {effect} ignore a key that it has seen, and add --idempotent. If a "
      .. "rare repeat does no harm, add --at-least-once.", worker))
  return checks
end

local function directed_for(worker)
  local directed = {
    { name = "a crash in the effect", jobs = 1, faults = { "crash during effect" } },
    { name = "a crash after the effect", jobs = 1, faults = { "crash after effect" } },
    { name = "a lost delivery", jobs = 1, faults = { "lose-reply during XREADGROUP" } },
    { name = "a lost XACK", jobs = 1, faults = { "lose-request during ack" } },
    { name = "a lost reply to XACK", jobs = 1, faults = { "lose-reply during ack" } },
    { name = "a rush", jobs = 12, gap = { 0, 0 }, pace = "most" },
    { name = "a crash in a rush", jobs = 12, gap = { 0, 0 }, faults = { "crash during effect 3" } },
  }
  if not worker.stable_names then
    directed[#directed + 1] = { name = "a worker is replaced", jobs = 1, is_replaced = true,
      faults = { "crash during effect" } }
  end
  return directed
end

return function(worker)
  return {
    kind = "worker",
    title = "Your own worker",
    setting = { jobs = 3, gap = { 100, 600 }, is_replaced = false },
    directed = directed_for(worker),
    ranges = {
      jobs = { 1, 12 },
      gap = { 0, 5000, each = true },
      pace = ledger.paces,
      is_replaced = not worker.stable_names and { one_of = { false, true } } or nil,
    },
    faults = {
      { "crash before|during|after action", most = 2 },
      "pause after action for 1ms..90s",
      "lose-request|lose-reply during command",
      "cue before command: lab",
    },
    services = { [worker.service] = effect_of(worker) },
    play = function(run) play(worker, run) end,
    outcome = function()
      local lines = {}
      for n, job in ipairs(ledger.jobs) do
        lines[n] = say("{job} ({entry}): {fate}", { job = job.key,
          entry = table.concat(sample.entry(worker.entry, n), " "),
          fate = ledger.fate(job, "done", {}) })
      end
      return lines
    end,
    checks = checks_of(worker),
  }
end
