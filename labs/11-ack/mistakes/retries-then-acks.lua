-- fails: nothing-lost. Three failures do not make a job done.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    for _ = 1, 3 do
      if pcall(send_mail, entry.fields) then break end
    end
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
