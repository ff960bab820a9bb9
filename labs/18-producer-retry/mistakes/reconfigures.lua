-- fails: no-effect-twice. XCFGSET first works after a restart, and then it wipes Redis's memory.
redis.pcall("XCFGSET", "orders", "IDMP-DURATION", 3600)

while true do
  local order = next_order()
  while not pcall(redis.call, "XADD", "orders", "IDMP", "shop", order.job, "*",
    redis.flatten(order)) do
    sim.sleep(100)
  end
  confirm(order)
end
