-- fails: nothing-lost. The rest of that millisecond is skipped.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = entry.id:match("%d+") + (command == "XRANGE" and 1 or -1)
    end
  until #page < 10
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "+", "-", display)
