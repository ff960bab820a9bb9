-- fails: pending-drained. An entry whose XACK was undone is never read again.
local function sell()
  local order = next_order() -- the same one, until it is confirmed
  redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
  if redis.call("WAIT", 1, 1000) >= 1 then confirm(order) end
end

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    ship(entry.fields, entry.fields.job)
    redis.call("XACK", "orders", "depot", entry.id)
  end
end

local function deliver()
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
