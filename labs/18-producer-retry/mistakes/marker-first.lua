-- fails: nothing-lost. The marker is set, the XADD is lost, and the retry believes the marker.
local function publish(order)
  if redis.call("SADD", "published", order.job) == 0 then return end
  redis.call("XADD", "orders", "*", redis.flatten(order))
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(100)
  end
  confirm(order)
end
