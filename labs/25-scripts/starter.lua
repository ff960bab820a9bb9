-- 25-scripts. alice, bob and carol each run this file.
local me = sim.name()

-- TODO: a pause can come between the question and the claim.
local function heartbeat(id)
  if #redis.call("XPENDING", "jobs", "reports", id, id, 1, me) == 0 then return 0 end
  redis.call("XCLAIM", "jobs", "reports", me, 0, id, "JUSTID")
  return 1
end

-- TODO: only the owner may file, all in one step, and a refused price goes to rejected.
local function file(id, fields)
  redis.call("XADD", "billed", "*", "job", fields.job)
  redis.pcall("INCRBY", "revenue", fields.price)
  redis.call("XACK", "jobs", "reports", id)
end

local function handle(reply)
  local entry = redis.entries(reply)[1]
  if not entry then return end
  local id, fields = entry.id, entry.fields
  for page = 1, tonumber(fields.pages) do
    if heartbeat(id) == 0 then return end
    write_page(fields, page)
  end
  file(id, fields)
end

local cursor = "0-0"
while true do
  local reply = redis.call("XAUTOCLAIM", "jobs", "reports", me, 5000, cursor, "COUNT", 1)
  cursor = reply[1]
  for _, id in ipairs(reply[3]) do print("trimmed before it was done:", id) end
  handle(reply)
  handle(redis.call("XREADGROUP", "GROUP", "reports", me,
    "COUNT", 1, "BLOCK", cursor == "0-0" and 2000 or 10, "STREAMS", "jobs", ">"))
end
