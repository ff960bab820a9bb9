-- BLOCK 0 never times out, so $ is used exactly once and the first reply brings a real ID.
local function follow(id)
  local entries = redis.entries(redis.call("XREAD", "BLOCK", 0, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    show(entry.fields)
  end
  return follow(entries[#entries].id)
end

follow("$")
