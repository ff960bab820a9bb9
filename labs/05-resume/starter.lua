-- 05-resume. alice runs this file, and runs it again from the top after a crash.

local last = "0-0" -- TODO: after a crash, this is the beginning again.

while true do
  local reply = redis.call("XREAD", "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", last)
  for _, entry in ipairs(redis.entries(reply)) do
    send_mail(entry.fields)
    last = entry.id
  end
end
