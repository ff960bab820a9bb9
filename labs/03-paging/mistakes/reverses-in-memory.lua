-- fails: in-order. It holds the whole stream in memory, which paging is meant to avoid.
local function walk(command, from, to, visit)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      visit(entry.fields)
      from = "(" .. entry.id
    end
  until #page < 10
end

local all = {}
walk("XRANGE", "-", "+", function(fields)
  export(fields)
  all[#all + 1] = fields
end)
for i = #all, 1, -1 do
  display(all[i])
end
