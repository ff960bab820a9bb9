-- Ends in a Lua error.
redis.call("XADD", "jobs", "*", "n", 1)
local reply = redis.call("XREAD", "STREAMS", "jobs", "$")
print(reply[1])
