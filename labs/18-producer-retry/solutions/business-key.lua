-- Let repeats into the stream, with a key by which the depot knows them. An order that is not
-- confirmed comes round again, which is the retry. This holds for as long as the depot keeps keys.
local wait_ms = 50

while true do
  local order = next_order()
  local reply = redis.pcall("XADD", "orders", "*", "key", order.job, redis.flatten(order))
  if type(reply) == "string" then
    confirm(order)
    wait_ms = 50
  elseif reply.err:find("^CONNECTION") then
    sim.sleep(wait_ms)
    wait_ms = math.min(wait_ms * 2, 5000)
  else
    error(reply.err, 0) -- Redis said no, and would say so again.
  end
end
