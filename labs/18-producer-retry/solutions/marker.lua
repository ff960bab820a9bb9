-- Before Redis 8.6: write a marker in the same transaction as the entry, and look for it first.
-- With a second producer, the marker would need a WATCH. It covers an outage of up to a day.
local function publish(order)
  local marker = "published:" .. order.job
  if redis.call("EXISTS", marker) == 1 then return end
  redis.call("MULTI")
  redis.call("SET", marker, 1, "EX", 86400)
  redis.call("XADD", "orders", "*", redis.flatten(order))
  local added = redis.call("EXEC")[2]
  if type(added) == "table" then -- EXEC undoes nothing: the marker is there, and the entry is not.
    redis.call("DEL", marker)
    error(added.err, 0)
  end
end

while true do
  local order = next_order()
  local ok, problem = pcall(publish, order)
  if ok then
    confirm(order)
  elseif problem:find("^CONNECTION") then
    sim.sleep(1000) -- next_order will return the same order.
  else
    error(problem, 0)
  end
end
