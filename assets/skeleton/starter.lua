-- NN-name. alice and bob each run this file.
local me = sim.name()

-- TODO: a crash loses an order.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "depot", me,
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "orders", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    redis.call("XACK", "orders", "depot", entry.id)
    ship(entry.fields)
  end
end
