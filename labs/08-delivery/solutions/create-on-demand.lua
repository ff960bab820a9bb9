-- Poll in batches, and create the group only when a read finds it missing.
-- It does not cover a failed call or a crash, which leave an entry pending: see labs 11 to 13.
local group, work = "postmen", send_mail
if ... == "audit" then group, work = "auditors", write_audit end

while true do
  local reply = redis.pcall("XREADGROUP", "GROUP", group, sim.name(),
    "COUNT", 10, "STREAMS", "jobs", ">")
  if not reply then
    sim.sleep(500)
  elseif reply.err then
    assert(reply.err:find("^NOGROUP"), reply.err)
    local created = redis.pcall("XGROUP", "CREATE", "jobs", group, "0", "MKSTREAM")
    assert(not created.err or created.err:find("^BUSYGROUP"), created.err)
  else
    local ids = {}
    for i, entry in ipairs(redis.entries(reply)) do
      work(entry.fields)
      ids[i] = entry.id
    end
    redis.call("XACK", "jobs", group, table.unpack(ids))
  end
end
