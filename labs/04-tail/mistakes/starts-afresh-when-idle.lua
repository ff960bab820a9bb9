-- fails: nothing-lost. Looking up the newest ID again skips an entry that has only just come.
local function newest_id()
  local newest = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 1))[1]
  return newest and newest.id or "0-0"
end

local last, timeouts = newest_id(), 0
while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    show(entry.fields)
    last = entry.id
  end
  timeouts = reply and 0 or timeouts + 1
  if timeouts == 100 then last, timeouts = newest_id(), 0 end
end
