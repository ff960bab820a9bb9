-- fails: nothing-lost. A key makes a retry safe, but somebody has to retry.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  pcall(publish, order)
  confirm(order)
end
