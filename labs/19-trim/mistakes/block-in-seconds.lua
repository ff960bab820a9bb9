-- fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
local me = sim.name()

while true do
  local oldest = redis.pending(redis.call("XPENDING", "jobs", "mail", "-", "+", 1, me))[1]
  if oldest then
    local entry = redis.entries(redis.call("XRANGE", "jobs", oldest.id, oldest.id))[1]
    if entry then send_mail(entry.fields) else report_lost(oldest.id) end

    redis.call("MULTI")
    if entry then redis.call("XADD", "log", "*", redis.flatten(entry.fields)) end
    redis.call("XTRIM", "log", "MAXLEN", "~", 10)
    redis.call("XACK", "jobs", "mail", oldest.id)
    redis.call("EXEC")
    show_length(redis.call("XLEN", "log"))
  else
    redis.call("XREADGROUP", "GROUP", "mail", me, "BLOCK", 1, "STREAMS", "jobs", ">")
  end
end
