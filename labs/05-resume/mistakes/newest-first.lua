-- fails: in-order. Each batch is taken from its end.
local last = redis.call("GET", "position") or "0-0"

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  local entries = redis.entries(reply)
  if #entries > 0 then last = entries[#entries].id end
  while #entries > 0 do
    send_mail(table.remove(entries).fields)
  end
  redis.call("SET", "position", last)
end
