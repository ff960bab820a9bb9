-- fails: no-effect-twice. Five waits add up to 108 s, and Redis forgets the key after 100 s.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order, wait_ms = next_order(), 4000
  while not pcall(publish, order) do
    sim.sleep(wait_ms)
    wait_ms = math.min(wait_ms * 2, 48000)
  end
  confirm(order)
end
