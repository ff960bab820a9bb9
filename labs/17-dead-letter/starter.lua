-- 17-dead-letter. alice and bob each run this file.
while true do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 1, "CLAIM", 5000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    -- TODO: a mail that fails comes back every 5 s, for ever.
    if pcall(send_mail, entry.fields) then
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end
