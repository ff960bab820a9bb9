-- 19-trim. alice runs this file, and runs it again from the top after a crash.
local function handle(entry)
  -- TODO: an entry that has lost its body must not vanish without a word.
  if entry.fields then
    send_mail(entry.fields)
    redis.call("XADD", "log", "*", "job", entry.fields.job) -- TODO: the log grows for ever.
    show_length(10) -- TODO: is it?
  end
  redis.call("XACK", "jobs", "mail", entry.id)
end

local function work(id)
  local entries = redis.entries(redis.call("XREADGROUP", "GROUP", "mail", sim.name(),
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", id))
  for _, entry in ipairs(entries) do
    handle(entry)
  end
  return #entries
end

repeat until work("0") == 0
while true do
  work(">")
end
