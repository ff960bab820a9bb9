-- Before Redis 8.6: write a marker in the same transaction as the entry, and look for it first.
-- With a second producer, the marker would need a WATCH.
local function publish(order)
  local marker = "published:" .. order.job
  if redis.call("EXISTS", marker) == 1 then return end
  redis.call("MULTI")
  redis.call("SET", marker, 1, "EX", 3600)
  redis.call("XADD", "orders", "*", redis.flatten(order))
  redis.call("EXEC")
end

while true do
  local order = next_order()
  while not pcall(publish, order) do
    sim.sleep(1000)
  end
  confirm(order)
end
