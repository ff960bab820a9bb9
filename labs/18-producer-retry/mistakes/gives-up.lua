-- fails: nothing-lost. After three attempts it confirms an order that Redis never got.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  for _ = 1, 3 do
    if pcall(publish, order) then break end
    sim.sleep(100)
  end
  confirm(order)
end
