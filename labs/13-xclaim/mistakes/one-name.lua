-- fails: no-effect-twice. Under one name for all, the history has the others' work in it too.
local me = "worker"

local function work(id)
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end

while true do
  work(">")
  local claimed = redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "JUSTID")
  if #redis.entries(claimed) > 0 then work("0") end
end
