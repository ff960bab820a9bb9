-- What runs the workers: it replaces one that is asked to shut down, and kills it if it lingers.
local cast = require "cast"

local platform = { grace_ms = 10000, killed = {} }

local leaving = {}

local function start_worker()
  cast.start("worker-" .. #cast.names + 1)
end

local function is_gone(name)
  local state = sim.state(name)
  return state == "finished" or state == "crashed"
end

local function see_off(name, asked_ms)
  leaving[name] = true
  sim.task("stop-" .. name, function()
    sim.sleep(math.max(0, asked_ms + platform.grace_ms - sim.elapsed()))
    if is_gone(name) then return end
    sim.crash(name)
    table.insert(platform.killed, { actor = name, step = sim.step() })
  end)
end

function platform.start(workers)
  for _ = 1, workers do start_worker() end
  sim.task("platform", function()
    while true do
      sim.sleep(1000)
      for _, event in ipairs(sim.events("fault")) do
        if event.fault == "stop" and not leaving[event.actor] then
          see_off(event.actor, event.time)
          if not platform.closed_step then start_worker() end
        end
      end
    end
  end)
end

-- Asks all who are left to shut down, and returns when they have gone, one way or the other.
function platform.close()
  platform.closed_step = sim.step()
  for _, name in ipairs(cast.names) do
    if not leaving[name] then sim.stop(name) end
  end
  for _, name in ipairs(cast.names) do
    while not is_gone(name) do sim.sleep(500) end
  end
end

return platform
