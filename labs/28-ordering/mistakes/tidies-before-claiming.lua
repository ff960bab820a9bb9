-- fails: nothing-lost. An owner that died late in a long batch is idle, and still has entries.
local me, stream = sim.name(), ...

while me == "router" do
  local event = next_event()
  redis.call("XADD", "events:" .. tonumber(event.account) % 3 + 1, "*", redis.flatten(event))
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    while not pcall(apply, entry.fields) do -- Moving on would let a later event overtake this one.
      sim.sleep(500)
    end
    redis.call("XACK", stream, "bank", entry.id)
  end
end

for _, consumer in ipairs(redis.map(redis.call("XINFO", "CONSUMERS", stream, "bank"))) do
  if consumer.idle > 30000 then
    redis.call("XGROUP", "DELCONSUMER", stream, "bank", consumer.name)
  end
end

local cursor = "0-0"
repeat
  local reply = redis.call("XAUTOCLAIM", stream, "bank", me, 0, cursor)
  cursor = reply[1]
  handle(reply)
until cursor == "0-0"

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", me, "BLOCK", 5000, "STREAMS", stream, ">"))
end
