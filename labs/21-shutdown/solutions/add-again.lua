-- Before Redis 8.8: give a mail back by adding it again, in one transaction with its XACK. It goes
-- to the back of the queue, and any other group on the stream would see it twice.
-- A mail that fails ends the worker, and nobody claims it here: see labs 14 and 17 for that.
local me = sim.name()

local function give_back(entry)
  redis.call("MULTI")
  redis.call("XADD", "jobs", "*", redis.flatten(entry.fields))
  redis.call("XACK", "jobs", "mail", entry.id)
  redis.call("EXEC")
end

while not sim.stopping() do
  local reply = redis.call("XREADGROUP", "GROUP", "mail", me,
    "COUNT", 10, "BLOCK", 1000, "STREAMS", "jobs", ">")
  for _, entry in ipairs(redis.entries(reply)) do
    if sim.stopping() then
      give_back(entry)
    else
      send_mail(entry.fields)
      redis.call("XACK", "jobs", "mail", entry.id)
    end
  end
end

redis.call("XGROUP", "DELCONSUMER", "jobs", "mail", me)
