-- fails: nothing-lost. MAXLEN removes entries, whether or not the depot has read them.
local function sell()
  local order = next_order()
  save_order(order, order)
end

local function relay()
  local rows = unsent(10)
  for _, row in ipairs(rows) do
    redis.call("XADD", "orders", "MAXLEN", "~", 1000, "*", "key", row.id,
      redis.flatten(row.fields))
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
