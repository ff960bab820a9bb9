-- Acknowledge each mail as soon as it has gone out, and only then.
-- It does not go back to what a failure or a crash leaves pending: see labs 12 and 13.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    local ok, problem = pcall(send_mail, entry.fields)
    if ok then
      redis.call("XACK", "jobs", "mail", entry.id)
    else
      print("left pending:", entry.id, problem)
    end
  end
end
