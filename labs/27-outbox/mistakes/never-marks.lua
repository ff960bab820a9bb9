-- fails: outbox-drained. The key hides it, but every row is sent again and again.
local function sell()
  local order = next_order()
  save_order(order, { job = order.job, to = order.to, key = order.job })
end

local function relay()
  local rows = unsent(100)
  for _, row in ipairs(rows) do
    redis.call("XADD", "orders", "*", redis.flatten(row.fields))
  end
  sim.sleep(10000)
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or relay)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(500)
  end
end
