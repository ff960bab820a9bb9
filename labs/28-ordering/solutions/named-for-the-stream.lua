-- Every owner of a stream is the same consumer, so a successor reads its own history first.
-- Not covered: as in partitions.lua, and an entry that was trimmed while pending (lab 19).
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

repeat
  local reply = redis.call("XREADGROUP", "GROUP", "bank", "owner",
    "COUNT", 10, "STREAMS", stream, "0")
  handle(reply)
until #redis.entries(reply) == 0

while true do
  handle(redis.call("XREADGROUP", "GROUP", "bank", "owner",
    "COUNT", 10, "BLOCK", 5000, "STREAMS", stream, ">"))
end
