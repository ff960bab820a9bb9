-- 29-backpressure. The campaign runs this file.
while true do
  local fields = next_job()
  -- TODO: wait while 20 entries are waiting for the group mail.
  local ok, problem = pcall(redis.call, "XADD", "jobs", "*", redis.flatten(fields))
  if not ok then print(fields.job, problem) end -- TODO: this mail is never sent.
end
