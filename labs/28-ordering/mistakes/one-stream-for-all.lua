-- fails: in-order. Three workers share one stream, and finish in any order.
local me, stream = sim.name(), "events:1"

while me == "router" do
  local event = next_event()
  redis.call("XADD", stream, "*", redis.flatten(event))
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    while not pcall(apply, entry.fields) do -- Moving on would let a later event overtake this one.
      sim.sleep(500)
    end
    redis.call("XACK", stream, "bank", entry.id)
  end
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 5000, "STREAMS", stream, ">"))
end
