-- 18-producer-retry. The shop runs this file.
while true do
  local order = next_order()

  local ok, problem = pcall(redis.call, "XADD", "orders", "*", redis.flatten(order))
  if not ok then
    -- TODO: is the order in the stream now, or not?
    print(order.job, problem)
  end

  confirm(order)
end
