-- BLOCK 0 never times out, so $ is used exactly once and the first reply brings a real ID.
-- It does not cover a connection that breaks before that reply, which leaves no ID to go on from.
-- newest-id.lua has one from the start.
local last = "$"

while true do
  local reply = redis.call("XREAD", "COUNT", 100, "BLOCK", 0, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    show(entry.fields)
    last = entry.id
  end
end
