-- fails: nothing-lost. The wait doubles with no limit, so after a long silence it is minutes late.
local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
local last, wait = newest and newest.id or "0-0", 100

while true do
  local entries = redis.entries(redis.call("XREAD", "COUNT", 100, "STREAMS", "jobs", last))
  for _, entry in ipairs(entries) do
    show(entry.fields)
    last, wait = entry.id, 100
  end
  if #entries == 0 then
    sim.sleep(wait)
    wait = wait * 2
  end
end
