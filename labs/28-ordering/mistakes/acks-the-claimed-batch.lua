-- fails: in-order. What it takes over it acknowledges by the batch, which a second crash repeats.
local me, stream = sim.name(), ...

while me == "router" do
  local event = next_event()
  redis.call("XADD", "events:" .. tonumber(event.account) % 3 + 1, "*", redis.flatten(event))
end

local function insist(entry)
  while not pcall(apply, entry.fields) do sim.sleep(500) end
end

local cursor = "0-0"
repeat
  local reply = redis.call("XAUTOCLAIM", stream, "bank", me, 0, cursor, "COUNT", 10)
  cursor = reply[1]
  for _, entry in ipairs(redis.entries(reply)) do insist(entry) end
  for _, entry in ipairs(redis.entries(reply)) do redis.call("XACK", stream, "bank", entry.id) end
until cursor == "0-0"

while true do
  for _, entry in ipairs(redis.entries(redis.call("XREADGROUP", "GROUP", "bank", me,
    "COUNT", 10, "BLOCK", 5000, "STREAMS", stream, ">"))) do
    insist(entry)
    redis.call("XACK", stream, "bank", entry.id)
  end
end
