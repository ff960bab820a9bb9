-- 11-ack. alice runs this file.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    -- TODO: this tells Redis that the job is done. Is it?
    redis.call("XACK", "jobs", "mail", entry.id)
    local ok, problem = pcall(send_mail, entry.fields)
    if not ok then print("could not send", entry.id, problem) end
  end
end
