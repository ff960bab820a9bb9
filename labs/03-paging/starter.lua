-- 03-paging. This file runs once, from top to bottom.

-- TODO: this is only the first page.
local page = redis.entries(redis.call("XRANGE", "jobs", "-", "+", "COUNT", 10))
for _, entry in ipairs(page) do
  export(entry.fields)
end

-- TODO: and this only the last.
page = redis.entries(redis.call("XREVRANGE", "jobs", "+", "-", "COUNT", 10))
for _, entry in ipairs(page) do
  display(entry.fields)
end
