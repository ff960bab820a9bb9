-- The role is the group. Whoever starts first creates it, and the others get BUSYGROUP.
-- It does not cover a failed call or a crash, which leave an entry pending: see labs 11 to 13.
local role = ...
local group = role
local work = role == "mail" and send_mail or write_audit

local created = redis.pcall("XGROUP", "CREATE", "jobs", group, "0", "MKSTREAM")
assert(not created.err or created.err:find("^BUSYGROUP"), created.err)

while true do
  local reply = redis.call("XREADGROUP", "GROUP", group, sim.name(),
    "COUNT", 1, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    work(entry.fields)
    redis.call("XACK", "jobs", group, entry.id)
  end
end
