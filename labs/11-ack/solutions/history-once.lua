-- At each start, give what is pending one more try. The position moves past a mail that fails
-- again, so that it cannot keep alice from the others.
local function work(from)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", from))
  for _, entry in ipairs(entries) do
    local ok, problem = pcall(send_mail, entry.fields)
    if ok then
      redis.call("XACK", "jobs", "mail", entry.id)
    else
      print("left pending:", entry.id, problem)
    end
  end
  return entries[1] and entries[#entries].id
end

local position = "0"
repeat position = work(position) until not position
while true do
  work(">")
end
