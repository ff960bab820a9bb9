-- fails: stream-intact. A reader needs only its position: the entries are for others too.
local function follow(id)
  local entries = redis.entries(redis.call("XREAD", "BLOCK", 0, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    show(entry.fields)
    redis.call("XDEL", "jobs", entry.id)
  end
  return follow(entries[#entries].id)
end

follow("$")
