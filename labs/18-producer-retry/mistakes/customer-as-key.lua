-- fails: nothing-lost. A customer's second order is taken for a repeat of the first.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.to, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(100)
  end
  confirm(order)
end
