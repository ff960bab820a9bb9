-- fails: nothing-lost. It reads any number of entries, and its successor claims only 100.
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

handle(redis.call("XAUTOCLAIM", stream, "bank", me, 0, "0-0"))

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", me, "BLOCK", 5000, "STREAMS", stream, ">"))
end
