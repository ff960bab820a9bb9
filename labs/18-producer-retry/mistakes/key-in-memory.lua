-- fails: no-effect-twice. The key survives a retry, but not a crash.
local function publish(order, key)
  return redis.call("XADD", "orders", "IDMP", "shop", key, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  local key = sim.now()
  while not pcall(publish, order, key) do
    sim.sleep(100)
  end
  confirm(order)
end
