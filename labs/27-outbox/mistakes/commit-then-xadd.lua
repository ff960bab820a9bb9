-- fails: nothing-lost. No retry outlives a crash between the commit and the XADD.
local function sell()
  local order = next_order()
  if not save_order(order) then return end
  while not pcall(redis.call, "XADD", "orders", "*", "key", order.job, redis.flatten(order)) do
    sim.sleep(100)
  end
end

local function relay()
  local rows = unsent(10)
  for _, row in ipairs(rows) do
    redis.call("XADD", "orders", "*", redis.flatten(row.fields))
    mark_sent(row.id)
  end
  if #rows == 0 then sim.sleep(500) end
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or relay)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(500)
  end
end
