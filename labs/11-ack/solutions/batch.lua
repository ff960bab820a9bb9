-- Try each mail twice, and acknowledge a batch's successes with one XACK. A crash before that XACK
-- has the whole batch sent again, so COUNT keeps it small.
-- It does not go back to what a failure or a crash leaves pending: see labs 12 and 13.
local function send(fields)
  for _ = 1, 2 do
    if pcall(send_mail, fields) then return true end
  end
  return false
end

while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 20, "BLOCK", 0, "STREAMS", "jobs", ">")
  local sent = {}
  for _, entry in ipairs(redis.entries(reply)) do
    if send(entry.fields) then sent[#sent + 1] = entry.id end
  end
  if #sent > 0 then redis.call("XACK", "jobs", "mail", table.unpack(sent)) end
end
