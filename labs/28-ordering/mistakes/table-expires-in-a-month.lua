-- fails: one-stream. However late its stream is forgotten, an account can come back later.
local me, stream = sim.name(), ...

while me == "router" do
  local event = next_event()
  local key = "stream-of:" .. event.account
  local number = redis.call("GET", key) or redis.call("INCR", "turn") % 3 + 1
  redis.call("SET", key, number, "EX", 30 * 86400)
  redis.call("XADD", "events:" .. number, "*", redis.flatten(event))
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    while not pcall(apply, entry.fields) do -- Moving on would let a later event overtake this one.
      sim.sleep(500)
    end
    redis.call("XACK", stream, "bank", entry.id)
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
    "COUNT", 10, "BLOCK", 5000, "STREAMS", stream, ">"))
end
