-- fails: no-effect-twice. One outage is shorter than its memory, but several in a row are not.
local function sell()
  local order = next_order()
  save_order(order, order)
end

local function relay()
  local rows = unsent(10)
  for _, row in ipairs(rows) do
    if not redis.call("GET", "sent:" .. row.id) then
      redis.call("MULTI")
      redis.call("XADD", "orders", "*", redis.flatten(row.fields))
      redis.call("SET", "sent:" .. row.id, 1, "EX", 600)
      redis.call("EXEC")
    end
    mark_sent(row.id)
  end
  if #rows == 0 then sim.sleep(500) end
end

while true do
  local ok, problem = pcall(sim.name() == "shop" and sell or relay)
  if not ok then
    if not problem:find("^CONNECTION") then error(problem, 0) end
    sim.sleep(500)
  end
end
