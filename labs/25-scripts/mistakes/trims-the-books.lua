-- fails: books-balance. In time, revenue counts reports that billed no longer holds.
local me = sim.name()

-- Loads a script. Returns a function that runs it, and loads it again if Redis has forgotten it.
local function script(text)
  local sha = redis.call("SCRIPT", "LOAD", text)
  return function(...)
    while true do
      local ok, reply = pcall(redis.call, "EVALSHA", sha, ...)
      if ok then return reply end
      if not reply:find("^NOSCRIPT") then error(reply, 0) end
      redis.call("SCRIPT", "LOAD", text)
    end
  end
end

local heartbeat = script [[
  local me, id = ARGV[1], ARGV[2]
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  redis.call('XCLAIM', KEYS[1], 'reports', me, 0, id, 'JUSTID')
  return 1
]]

local file = script [[
  local me, id, job, price = unpack(ARGV)
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  local sum = redis.pcall('INCRBY', KEYS[2], price) -- first, while there is nothing to undo
  local is_refused = type(sum) == 'table'
  if is_refused and not sum.err:find('not an integer') then return sum end
  redis.call('XADD', is_refused and KEYS[4] or KEYS[3], 'MAXLEN', '~', 1000, '*', 'job', job)
  return redis.call('XACK', KEYS[1], 'reports', id)
]]

local function handle(reply)
  local entry = redis.entries(reply)[1]
  if not entry then return end
  local id, fields = entry.id, entry.fields
  for page = 1, tonumber(fields.pages) do
    if heartbeat(1, "jobs", me, id) == 0 then return end
    write_page(fields, page)
  end
  file(4, "jobs", "revenue", "billed", "rejected", me, id, fields.job, fields.price)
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
