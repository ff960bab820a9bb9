-- fails: in-order. An event that failed stays pending, and the next one goes first.
local me, stream = sim.name(), ...

while me == "router" do
  local event = next_event()
  redis.call("XADD", "events:" .. tonumber(event.account) % 3 + 1, "*", redis.flatten(event))
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    if pcall(apply, entry.fields) then redis.call("XACK", stream, "bank", entry.id) end
  end
end

local cursor = "0-0"
repeat -- All that is pending here is a dead owner's, and older than anything new.
  local reply = redis.call("XAUTOCLAIM", stream, "bank", me, 0, cursor, "COUNT", 10)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
until cursor == "0-0"

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", me,
    "COUNT", 10, "CLAIM", 1000, "BLOCK", 5000, "STREAMS", stream, ">"))
end
