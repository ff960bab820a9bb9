-- 27-outbox. The shop and the relay each run this file.
local function sell()
  local order = next_order()
  if save_order(order) then
    -- TODO: what if the shop dies here?
    redis.call("XADD", "orders", "*", redis.flatten(order))
  end
end

local function relay()
  -- TODO: copy the outbox to the stream.
  sim.sleep(500)
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or relay)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(500)
  end
end
