-- fails: no-stealing. After its last page it finds the report lost, and acknowledges all the same.
local me = sim.name()

-- Shows that this worker is alive. Returns false if the entry is no longer its own.
local function heartbeat(id)
  if #redis.call("XPENDING", "jobs", "reports", id, id, 1, me) == 0 then return false end
  redis.call("XCLAIM", "jobs", "reports", me, 0, id, "JUSTID")
  return true
end

local function write_report(entry)
  local token = new_token(entry.fields)
  for page = 1, tonumber(entry.fields.pages) do
    if not heartbeat(entry.id) then return end
    if not write_page(entry.fields, page, token) then return end
  end
  if not heartbeat(entry.id) then print("no longer mine:", entry.id) end
  redis.call("XACK", "jobs", "reports", entry.id)
end

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    write_report(entry)
  end
end
