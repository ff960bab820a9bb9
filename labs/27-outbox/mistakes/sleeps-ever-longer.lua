-- fails: nothing-lost. After a silence the relay sleeps for longer than an order may wait.
local function sell()
  local order = next_order()
  save_order(order, order)
end

local nap = 500
local function relay()
  local rows = unsent(10)
  for _, row in ipairs(rows) do
    redis.call("XADD", "orders", "*", "key", "outbox:" .. row.id, redis.flatten(row.fields))
    mark_sent(row.id)
  end
  nap = #rows == 0 and math.min(2 * nap, 64000) or 500
  sim.sleep(nap)
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or relay)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(500)
  end
end
