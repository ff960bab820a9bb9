-- fails: confirmed-is-kept. A shipped order is deleted, though other teams have yet to read it.
local function sell()
  local order = next_order() -- the same one, until it is confirmed
  redis.call("XADD", "orders", "*", redis.flatten(order))
  while redis.call("WAIT", 1, 1000) < 1 do print("the replica is behind:", order.job) end
  confirm(order)
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    ship(entry.fields, entry.fields.job)
    redis.call("XACK", "orders", "depot", entry.id)
    redis.call("XDEL", "orders", entry.id)
  end
end

local cursor = "0-0"
local function deliver()
  local reply = redis.call("XAUTOCLAIM", "orders", "depot", "depot", 5000, cursor, "COUNT", 5)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
  handle(redis.call("XREADGROUP", "GROUP", "depot", "depot",
    "COUNT", 1, "BLOCK", 2000, "STREAMS", "orders", ">"))
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or deliver)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(100)
  end
end
