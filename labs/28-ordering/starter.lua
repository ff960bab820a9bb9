-- 28-ordering. The router and the workers each run this file. A worker is given its stream.
local me, stream = sim.name(), ...

while me == "router" do
  local event = next_event()
  -- TODO: which events must share a stream?
  redis.call("XADD", "events:" .. math.random(3), "*", redis.flatten(event))
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    apply(entry.fields) -- TODO: it can fail.
    redis.call("XACK", stream, "bank", entry.id)
  end
end

-- TODO: this worker may be taking the place of one that died.

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", me,
    "COUNT", 10, "BLOCK", 5000, "STREAMS", stream, ">"))
end
