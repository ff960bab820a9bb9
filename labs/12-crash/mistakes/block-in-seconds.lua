-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local cursor = "0"

while true do
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 4, "BLOCK", 1, "STREAMS", "jobs", cursor))
  local ids = {}
  for i, entry in ipairs(entries) do
    send_mail(entry.fields)
    ids[i] = entry.id
  end
  if #ids > 0 then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
  if cursor ~= ">" then cursor = ids[#ids] or ">" end
end
