-- Each page starts just past the last entry of the one before: "(" leaves that entry out.
-- Pages are no snapshot: on a stream that grows, the forward walk takes in the new entries too.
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
walk("XREVRANGE", "+", "-", display)
