-- fails: no-effect-twice. A range includes its start, so the last entry comes again.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = entry.id
    end
  until #page < 10
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "+", "-", display)
