-- fails: pending-drained. It reads past the group, so each worker goes through every job there is.
local last = "0"
while true do
  local reply = redis.call("XREAD", "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields, entry.fields.job)
    last = entry.id
  end
end
