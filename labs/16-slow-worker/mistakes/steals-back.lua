-- fails: no-stealing. After a pause, its heartbeat takes the entry from the new owner.
local me = sim.name()

local function write_report(entry)
  local token = new_token(entry.fields)
  for page = 1, tonumber(entry.fields.pages) do
    redis.call("XCLAIM", "jobs", "reports", me, 0, entry.id, "JUSTID")
    if not write_page(entry.fields, page, token) then return end
  end
  redis.call("XACK", "jobs", "reports", entry.id)
end

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    write_report(entry)
  end
end
