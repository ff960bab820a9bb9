-- fails: nothing-lost. XREVRANGE takes the high end first.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = "(" .. entry.id
    end
  until #page < 10
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "-", "+", display)
