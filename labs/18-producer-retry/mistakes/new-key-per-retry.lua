-- fails: no-effect-twice. Each attempt has a key of its own, so none is known for a repeat.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", sim.now(), "*", redis.flatten(order))
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(100)
  end
  confirm(order)
end
