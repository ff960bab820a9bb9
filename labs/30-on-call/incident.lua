-- The state that the student finds.
local incident = {
  orders = { "1001-0", "1002-0", "1002-1", "1007-0", "1011-0", "1012-0" },
  invoiced = 3,
  dead = { "pod-2f", "pod-9c", "pod-d4" },
  living = { "pod-5a", "pod-e1" },
  -- Each mail that is pending, and its owner.
  stuck = { { "2002-0", "pod-9c" }, { "2003-0", "pod-9c" }, { "2004-0", "pod-d4" } },
  in_hand = { "2005-0", "pod-5a" },
  letters = {
    { id = "3101-0", refund = "r2", amount = "15" },
    { id = "3102-0", refund = "r3", amount = "80" },
    { id = "3103-0", refund = "r5", amount = "15" },
  },
  last_paid = "3005-0",
}

local MINUTE = 60000

local function lose_the_group()
  for n, id in ipairs(incident.orders) do
    redis.call("XADD", "orders", id, "total", 10 * n)
    if n <= incident.invoiced then redis.call("XADD", "invoices", 1020 + n .. "-0", "order", id) end
  end
  redis.call("XGROUP", "CREATE", "orders", "audit", "1011-0")
end

local function hand_out(id, consumer)
  redis.call("XADD", "mails", id, "to", "user" .. id:sub(1, 4) .. "@example.com")
  redis.call("XREADGROUP", "GROUP", "senders", consumer, "STREAMS", "mails", ">")
end

local function leak_consumers()
  redis.call("XGROUP", "CREATE", "mails", "senders", "$", "MKSTREAM")
  hand_out("2000-0", "pod-e1")
  hand_out("2001-0", "pod-2f")
  redis.call("XACK", "mails", "senders", "2000-0", "2001-0")
  for _, mail in ipairs(incident.stuck) do hand_out(table.unpack(mail)) end
  sim.sleep(180 * MINUTE)
  hand_out(table.unpack(incident.in_hand))
  sim.sleep(MINUTE / 2)
  redis.call("XREADGROUP", "GROUP", "senders", "pod-e1", "STREAMS", "mails", ">")
end

local function begin_the_replay()
  for n, amount in ipairs { 40, 15, 80, 25, 15 } do
    redis.call("XADD", "refunds", 3000 + n .. "-0", "refund", "r" .. n, "amount", amount)
  end
  redis.call("XGROUP", "CREATE", "refunds", "payers", incident.last_paid)
  for _, letter in ipairs(incident.letters) do
    redis.call("XADD", "refunds:dead", letter.id, "refund", letter.refund, "amount", letter.amount)
  end
  local letter = incident.letters[2]
  redis.call("XADD", "refunds", "3200-0",
    "refund", letter.refund, "amount", letter.amount, "replay-of", letter.id)
end

function incident.set_up()
  lose_the_group()
  leak_consumers()
  begin_the_replay()
end

return incident
