-- Work from the pending list alone: look each ID up, and finish it in one transaction.
-- A job that is trimmed before it is read leaves no trace here: watch XINFO for that.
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
    redis.call("XREADGROUP", "GROUP", "mail", me,
      "COUNT", 10, "BLOCK", 0, "STREAMS", "jobs", ">")
  end
end
