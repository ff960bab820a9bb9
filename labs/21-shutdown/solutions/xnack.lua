-- Finish the mail in hand, give back the rest of the batch, and only then delete the name.
-- A mail that fails ends the worker, and waits five minutes for a claim: see lab 17 for better.
-- This is for a stream whose pending entries are never trimmed, as with ACKED in lab 20: CLAIM
-- would leave those pending for ever. release-pending.lua clears and reports them.
local me = sim.name()

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "CLAIM", 300000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if sim.stopping() then
      redis.call("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry.id)
    else
      send_mail(entry.fields)
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
