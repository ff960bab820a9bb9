-- The shop deletes a repeat once it knows that an earlier entry of the order is safe too.
-- Not covered: as in wait.lua.
local function sell()
  local order = next_order() -- the same one, until it is confirmed
  local id = redis.call("XADD", "orders", "*", redis.flatten(order))
  while redis.call("WAIT", 1, 1000) < 1 do print("the replica is behind:", order.job) end
  local before = redis.entries(redis.call("XREVRANGE", "orders", "(" .. id, "-", "COUNT", 1))[1]
  if before and before.fields.job == order.job then redis.call("XDEL", "orders", id) end
  confirm(order)
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    if entry.fields then ship(entry.fields, entry.fields.job) end
    redis.call("XACK", "orders", "depot", entry.id)
  end
end

local cursor = "0-0"
local function deliver()
  local reply = redis.call("XAUTOCLAIM", "orders", "depot", "depot", 5000, cursor, "COUNT", 5)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("a repeat was deleted:", id) end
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
