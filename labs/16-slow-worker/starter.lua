-- 16-slow-worker. alice, bob and carol each run this file.
local me = sim.name()

local function write_report(entry)
  local token = 1 -- TODO: a later owner must have a higher token.
  for page = 1, tonumber(entry.fields.pages) do
    -- TODO: show that you are alive, and stop if the report is no longer yours.
    write_page(entry.fields, page, token)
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
