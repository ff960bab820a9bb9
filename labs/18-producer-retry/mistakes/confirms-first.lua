-- fails: nothing-lost. A crash after the confirmation leaves nobody who remembers the order.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  confirm(order)
  while not pcall(publish, order) do
    sim.sleep(100)
  end
end
