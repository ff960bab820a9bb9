-- fails: nothing-lost. It acknowledges a whole batch, though part of it failed.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  local ids, any_sent = {}, false
  for i, entry in ipairs(redis.entries(reply)) do
    ids[i] = entry.id
    if pcall(send_mail, entry.fields) then any_sent = true end
  end
  if any_sent then redis.call("XACK", "jobs", "mail", table.unpack(ids)) end
end
