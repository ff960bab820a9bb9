local me = sim.name()

while true do
  -- First what has been pending for 5 s, as its worker must be dead; else something new.
  local entries = redis.entries(
    redis.call("XAUTOCLAIM", "jobs", "mail", me, 5000, "0-0", "COUNT", 1))
  if #entries == 0 then
    entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">"))
  end
  for _, entry in ipairs(entries) do
    pcall(send_mail, entry.fields) -- pcall: an error must not stop the worker
    redis.call("XACK", "jobs", "mail", entry.id)
  end
end
