-- The relay makes the key from the row's id, which the database never gives out twice.
-- Not covered: as in outbox.lua.
local function sell()
  local order = next_order()
  save_order(order, order)
end

local function relay()
  local rows = unsent(10)
  for _, row in ipairs(rows) do
    redis.call("XADD", "orders", "*", "key", "outbox:" .. row.id, redis.flatten(row.fields))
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
