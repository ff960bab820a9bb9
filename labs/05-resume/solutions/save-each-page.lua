-- Keep the position in Redis alone, and move it a page at a time: fewer writes, more repeats.
-- It does not cover a second reader of the same name, or a stream trimmed past the position.
while true do
  local position = redis.call("HGET", "positions", sim.name())
  local start = position and "(" .. position or "-"
  local page = redis.entries(redis.call("XRANGE", "jobs", start, "+", "COUNT", 10))
  for _, entry in ipairs(page) do
    send_mail(entry.fields)
  end
  if #page > 0 then
    redis.call("HSET", "positions", sim.name(), page[#page].id)
  else
    sim.sleep(500)
  end
end
