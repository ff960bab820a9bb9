-- fails: no-effect-twice. One failure leaves the mails that did go out pending too.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  local ids, all_sent = {}, true
  for i, entry in ipairs(redis.entries(reply)) do
    ids[i] = entry.id
    if not pcall(send_mail, entry.fields) then all_sent = false end
  end
  if all_sent and #ids > 0 then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
end
