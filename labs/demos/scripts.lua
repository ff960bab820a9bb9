-- Scripts: a heartbeat in two commands steals an entry back. In one script it cannot.
--   streamlab view labs/demos/scripts.lua

local HEARTBEAT = [[
  if #redis.call('XPENDING', KEYS[1], 'reports', ARGV[2], ARGV[2], 1, ARGV[1]) == 0 then
    return 0
  end
  redis.call('XCLAIM', KEYS[1], 'reports', ARGV[1], 0, ARGV[2], 'JUSTID')
  return 1
]]

-- One worker takes a report and stalls, another claims it, and the first wakes.
local function play(first, second, heartbeat)
  local id = redis.call("XADD", "jobs", "*", "job", "for-" .. first)
  sim.spawn(first, function()
    redis.call("XREADGROUP", "GROUP", "reports", sim.name(), "STREAMS", "jobs", ">")
    heartbeat(id)
  end)
  sim.sleep(5500)
  sim.spawn(second, function() redis.call("XCLAIM", "jobs", "reports", sim.name(), 5000, id) end)
  sim.sleep(1500)
  local pending = redis.pending(redis.call("XPENDING", "jobs", "reports", id, id, 1))[1]
  print(sim.say("{claimer} claimed it, and now it belongs to {owner}",
    { claimer = second, owner = pending.consumer }))
  redis.call("XACK", "jobs", "reports", id)
end

redis.call("XGROUP", "CREATE", "jobs", "reports", "$", "MKSTREAM")
sim.note("alice asks whether the entry is hers, stalls, and then acts on the old answer.")
play("alice", "bob", function(id)
  local is_mine = #redis.call("XPENDING", "jobs", "reports", id, id, 1, sim.name()) == 1
  sim.sleep(6000)
  if is_mine then redis.call("XCLAIM", "jobs", "reports", sim.name(), 0, id, "JUSTID") end
end)

sim.note("carol can stall before her script or after it, but not in it.")
play("carol", "dave", function(id)
  sim.sleep(6000)
  redis.call("EVAL", HEARTBEAT, 1, "jobs", sim.name(), id)
end)
