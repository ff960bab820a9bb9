-- fails: small-pages. It asks for the whole stream at once.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = "(" .. entry.id
    end
  until #page < 10
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "+", "-", display)
