-- fails: nothing-lost. A crash between the two SETs leaves a position that alice never reached.
local last = (redis.call("GET", "ms") or "0") .. "-" .. (redis.call("GET", "sequence") or "0")

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
    local ms, sequence = last:match("(%d+)-(%d+)")
    redis.call("SET", "ms", ms)
    redis.call("SET", "sequence", sequence)
  end
end
