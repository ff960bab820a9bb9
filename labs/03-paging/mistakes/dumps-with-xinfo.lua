-- fails: small-pages. XINFO STREAM FULL COUNT 0 is the whole stream in one reply.
local info = redis.map(redis.call("XINFO", "STREAM", "jobs", "FULL", "COUNT", 0))
for _, entry in ipairs(redis.entries(info.entries)) do
  export(entry.fields)
end

local from = "+"
repeat
  local page = redis.entries(redis.call("XREVRANGE", "jobs", from, "-", "COUNT", 10))
  for _, entry in ipairs(page) do
    display(entry.fields)
    from = "(" .. entry.id
  end
until #page == 0
