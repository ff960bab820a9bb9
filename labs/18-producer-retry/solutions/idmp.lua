-- Redis remembers the order's number, and answers a repeat with the ID of the first entry.
-- It remembers for 100 s: for an outage that may last longer, raise that with XCFGSET when the
-- stream is made, or give the reader a key too.
local function publish(order)
  return redis.call("XADD", "orders", "IDMP", "shop", order.job, "*", redis.flatten(order))
end

while true do
  local order = next_order()
  local ok, problem = pcall(publish, order)
  if ok then
    confirm(order)
  elseif problem:find("^CONNECTION") then
    sim.sleep(100) -- next_order will return the same order.
  else
    error(problem, 0)
  end
end
