-- fails: confirmed-is-kept. After a restart the shop finds its order in the stream, and writes
-- nothing. WAIT then has nothing to wait for, though the replica may still lack the entry.
local function sell()
  local order = next_order()
  local last = redis.entries(redis.call("XREVRANGE", "orders", "+", "-", "COUNT", 1))[1]
  if not last or last.fields.job ~= order.job then
    redis.call("XADD", "orders", "*", redis.flatten(order))
  end
  if redis.call("WAIT", 1, 1000) >= 1 then confirm(order) end
end

local function deliver()
  local reply = redis.call("XREADGROUP", "GROUP", "depot", "depot",
    "COUNT", 1, "BLOCK", 2000, "CLAIM", 5000, "STREAMS", "orders", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    ship(entry.fields, entry.fields.job)
    redis.call("XACK", "orders", "depot", entry.id)
  end
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or deliver)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(100)
  end
end
