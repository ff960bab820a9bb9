-- fails: nothing-lost. The ID before 6-0 is not 5-99: a millisecond can hold many more entries.
local function before(id)
  local ms, sequence = id:match("(%d+)-(%d+)")
  if sequence == "0" then return (tonumber(ms) - 1) .. "-99" end
  return ms .. "-" .. (tonumber(sequence) - 1)
end

local from = "-"
repeat
  local page = redis.entries(redis.call("XRANGE", "jobs", from, "+", "COUNT", 10))
  for _, entry in ipairs(page) do
    export(entry.fields)
    from = "(" .. entry.id
  end
until #page == 0

from = "+"
repeat
  local page = redis.entries(redis.call("XREVRANGE", "jobs", from, "-", "COUNT", 10))
  for _, entry in ipairs(page) do
    display(entry.fields)
    from = before(entry.id)
  end
until #page == 0
