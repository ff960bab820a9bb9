-- Ask for one entry more than the page shows. If it is there, the next page starts with it.
-- Pages are no snapshot: on a stream that grows, the forward walk takes in the new entries too.
local PAGE = 5

local start = "-"
while start do
  local entries = redis.entries(redis.call("XRANGE", "jobs", start, "+", "COUNT", PAGE + 1))
  for i = 1, math.min(#entries, PAGE) do
    export(entries[i].fields)
  end
  start = entries[PAGE + 1] and entries[PAGE + 1].id
end

start = "+"
while start do
  local entries = redis.entries(redis.call("XREVRANGE", "jobs", start, "-", "COUNT", PAGE + 1))
  for i = 1, math.min(#entries, PAGE) do
    display(entries[i].fields)
  end
  start = entries[PAGE + 1] and entries[PAGE + 1].id
end
