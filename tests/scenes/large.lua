-- 100,000 entries, with a group in the middle of them, then a trim from under it.
redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
for n = 1, 100000 do
  redis.call("XADD", "jobs", "*", "n", n)
  if n % 50 == 0 then sim.sleep(1) end
end
redis.call("XREADGROUP", "GROUP", "mail", "alice", "COUNT", 40000, "STREAMS", "jobs", ">")
sim.sleep(3000)
redis.call("XAUTOCLAIM", "jobs", "mail", "bob", 1000, 0, "COUNT", 3)
redis.call("XTRIM", "jobs", "MAXLEN", "~", 70000)
