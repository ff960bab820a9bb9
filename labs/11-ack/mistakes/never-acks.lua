-- fails: no-effect-twice. Everything stays pending, so the operator sends it all again.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    pcall(send_mail, entry.fields)
  end
end
