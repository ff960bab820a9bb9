-- Redis remembers the order's number, and answers a repeat with the ID of the first entry.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(100)
  end
  confirm(order)
end
