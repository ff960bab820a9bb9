-- fails: no-effect-twice. An error does not mean that nothing was added.
local function publish(order)
  return redis.call("XADD", "orders", "*", redis.flatten(order))
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(100)
  end
  confirm(order)
end
