-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me = sim.name()

-- The token for the next page, or nil if the entry is no longer ours.
local function renew(id)
  redis.call("XREADGROUP", "GROUP", "reports", me, "STREAMS", "jobs", "0")
  local mine = redis.pending(redis.call("XPENDING", "jobs", "reports", id, id, 1, me))[1]
  return mine and mine.deliveries
end

local function handle(reply)
  local entry = redis.entries(reply)[1]
  if not entry then return end
  for page = 1, tonumber(entry.fields.pages) do
    local token = renew(entry.id)
    if not (token and write_page(entry.fields, page, token)) then return end
  end
  redis.call("XACK", "jobs", "reports", entry.id)
end

while true do
  handle(redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "BLOCK", 1, "STREAMS", "jobs", ">"))
  handle(redis.call("XAUTOCLAIM", "jobs", "reports", me, 5000, "0-0", "COUNT", 1))
end
