-- Let repeats into the stream, with a key by which the depot knows them. An order that is not
-- confirmed comes round again, which is the retry.
local wait_ms = 50

while true do
  local order = next_order()
  local reply = redis.pcall("XADD", "orders", "*", "key", order.job, redis.flatten(order))
  if type(reply) == "string" then
    confirm(order)
    wait_ms = 50
  else
    sim.sleep(wait_ms)
    wait_ms = wait_ms * 2
  end
end
