-- fails: nothing-lost. The time is not the end of a stream: IDs can be ahead of the clock.
local function walk(command, from, to, use)
  repeat
    local page = redis.entries(redis.call(command, "jobs", from, to, "COUNT", 10))
    for _, entry in ipairs(page) do
      use(entry.fields)
      from = "(" .. entry.id
    end
  until #page == 0
end

walk("XRANGE", "-", sim.now(), export)
walk("XREVRANGE", "+", "-", display)
