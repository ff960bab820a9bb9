-- fails: nothing-lost. It shows two entries a second at best, and a busy day brings more.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last = newest and newest.id or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 2, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    show(entry.fields)
    last = entry.id
  end
  sim.sleep(1000)
end
