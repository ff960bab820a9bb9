-- Ordering: two workers on one stream reorder an account's events. A stream for each does not.
--   streamlab view labs/demos/ordering.lua

local EVENTS = {
  { account = 1, kind = "deposit" }, { account = 1, kind = "withdrawal" },
  { account = 2, kind = "deposit" }, { account = 2, kind = "withdrawal" },
}

local function work(stream)
  while true do
    local entry = redis.entries(redis.call("XREADGROUP", "GROUP", "bank", sim.name(),
      "COUNT", 1, "BLOCK", 0, "STREAMS", stream, ">"))[1]
    sim.sleep(entry.fields.kind == "deposit" and 900 or 200)
    print(sim.say("{stream}: account {account}, {kind}",
      { stream = stream, account = entry.fields.account, kind = entry.fields.kind }))
    redis.call("XACK", stream, "bank", entry.id)
  end
end

local function produce(stream_of)
  for _, event in ipairs(EVENTS) do
    sim.sleep(50)
    redis.call("XADD", stream_of(event), "*", "job", event.kind .. "-" .. event.account,
      redis.flatten(event))
  end
  sim.sleep(2000)
end

sim.note("One stream: a quick withdrawal overtakes the deposit that it needs.")
redis.call("XGROUP", "CREATE", "events", "bank", "$", "MKSTREAM")
sim.spawn("alice", work, "events")
sim.spawn("bob", work, "events")
produce(function() return "events" end)

sim.note("The account chooses the stream, and each stream has one owner.")
for n, name in ipairs { "carol", "dave" } do
  redis.call("XGROUP", "CREATE", "events:" .. n, "bank", "$", "MKSTREAM")
  sim.spawn(name, work, "events:" .. n)
end
produce(function(event) return "events:" .. event.account end)
