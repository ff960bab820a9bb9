-- fails: finishes. An empty page is an empty list, which counts as true.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = "(" .. entry.id
    end
  until not page
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "+", "-", display)
