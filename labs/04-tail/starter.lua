-- 04-tail. alice and bob each run this file.

while true do
  -- TODO: what about the entries that come while show is at work?
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", "$")
  for _, entry in ipairs(redis.entries(reply)) do
    show(entry.fields)
  end
end
