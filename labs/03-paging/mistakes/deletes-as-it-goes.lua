-- fails: stream-intact. Deleting what was read moves on, and leaves nothing for others.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      if visit == display then redis.call("XDEL", "jobs", entry.id) end
      from = "(" .. entry.id
    end
  until #page < 10
end

walk("XRANGE", "-", "+", export)
walk("XREVRANGE", "+", "-", display)
