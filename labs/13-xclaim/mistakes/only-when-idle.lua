-- fails: nothing-lost. It sweeps only when a read times out, and under steady traffic none does.
local me = sim.name()

local function handle(reply)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  local new = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 1, "BLOCK", 5000, "STREAMS", "jobs", ">")
  handle(new)
  if not new then
    local cursor = "0-0"
    repeat
      local reply = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, cursor, "COUNT", 1)
      handle(reply)
      cursor = reply[1]
    until cursor == "0-0"
  end
end
