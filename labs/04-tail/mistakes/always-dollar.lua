-- fails: nothing-lost. $ skips whatever came while the reader was busy.
while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", "$")
  local entries = redis.entries(reply)
  for _, entry in ipairs(entries) do
    show(entry.fields)
  end
end
