-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local ok, problem = pcall(send_mail, entry.fields)
    if ok then
      redis.call("XACK", "jobs", "mail", entry.id)
    else
      print("left pending:", entry.id, problem)
    end
  end
end
