local harm = require "harm"
local incident = require "incident"
local say = require "say"
local typed = require "typed"

-- The entries that the group has yet to be given, or has pending.
local function still_to_do(stream, group)
  local found = {}
  for _, entry in ipairs(redis.entries(sim.peek("XRANGE", stream, "-", "+"))) do
    if redis.compare(entry.id, group["last-delivered-id"]) > 0
      or sim.peek("XPENDING", stream, group.name, entry.id, entry.id, 1)[1] then
      found[#found + 1] = entry
    end
  end
  return found
end

-- The order, and the command that put the group on the wrong side of it.
local function blame_position(group, id)
  local move = harm.last_to_move(group)
  return { stream = "orders", id = id, step = move and move.step, because = { move } }
end

local function group_is_back()
  local group = typed.group("orders", "billing")
  if not group then return typed.missed(say("orders has no group billing."), "billing") end
  local gets = {}
  for _, entry in ipairs(still_to_do("orders", group)) do gets[entry.id] = true end
  for n, id in ipairs(incident.orders) do
    if n <= incident.invoiced and gets[id] then
      return say("billing gets order {id}, which has an invoice already.", { id = id }),
        blame_position(group, id)
    elseif n > incident.invoiced and redis.compare(id, group["last-delivered-id"]) <= 0 then
      return say("billing will not be given order {id}, which has no invoice.", { id = id }),
        blame_position(group, id)
    end
  end
  local message, blame = harm.to("orders")
  if message then return message, blame end
  return harm.to("invoices")
end

local function owner_of(id)
  local pending = redis.pending(sim.peek("XPENDING", "mails", "senders", id, id, 1) or {})[1]
  return pending and pending.consumer
end

local function last_claim(id)
  return sim.last({ stream = "mails", id = id }, nil, "claimed", "released")
end

local function lost_mail()
  for _, mail in ipairs { incident.in_hand, table.unpack(incident.stuck) } do
    if not owner_of(mail[1]) then
      return say("Mail {id}, which {owner} had, is no longer pending, and was never sent.",
        { id = mail[1], owner = mail[2] }), table.remove(typed.sent("XGROUP", mail[2], 5))
    end
  end
  return harm.removed("mails")
end

local function mails_are_rescued()
  local message, blame = lost_mail()
  if message then return message, blame end
  for _, mail in ipairs(incident.stuck) do
    local owner = owner_of(mail[1])
    if owner ~= incident.living[1] and owner ~= incident.living[2] then
      message, blame = typed.missed(say(owner == "" and "Mail {id} is pending for nobody."
        or "Mail {id} is pending for {owner}, which is not a living worker.",
        { id = mail[1], owner = owner }), "mails")
      return message, blame or last_claim(mail[1])
    end
  end
  local id, owner = table.unpack(incident.in_hand)
  if owner_of(id) ~= owner then
    return say("Mail {id} was taken from {owner}, which is alive and working on it.",
      { id = id, owner = owner }), last_claim(id)
  end
  return harm.to("mails")
end

local function dead_are_deleted()
  local message, blame = lost_mail()
  if message then return message, blame end
  local consumers, is_there = redis.map(sim.peek("XINFO", "CONSUMERS", "mails", "senders")), {}
  for _, consumer in ipairs(consumers) do is_there[consumer.name] = true end
  for _, name in ipairs(incident.dead) do
    if is_there[name] then
      return typed.missed(say("{name} is dead, and still there.", { name = name }), name)
    end
  end
  for _, name in ipairs(incident.living) do
    if not is_there[name] then
      return say("{name} is alive, and was deleted.", { name = name }),
        table.remove(typed.sent("XGROUP", name, 5))
    end
    is_there[name] = nil
  end
  for _, consumer in ipairs(consumers) do
    if is_there[consumer.name] then
      return say("Your commands made the consumer {name}, but no worker has that name.", consumer)
    end
  end
end

local function is_replay(fields, letter)
  return fields.refund == letter.refund and fields.amount == letter.amount
    and fields["replay-of"] == letter.id
end

local function count_replays(entries, letter)
  local count = 0
  for _, entry in ipairs(entries) do
    if is_replay(entry.fields, letter) then count = count + 1 end
  end
  return count
end

-- redis.entries keeps only the last value of a name, and a worker may well take the first.
local function field_twice()
  for _, entry in ipairs(sim.peek("XRANGE", "refunds", "-", "+") or {}) do
    local place, words, has = { stream = "refunds", id = entry[1] }, entry[2], {}
    for n = 1, #words, 2 do
      if has[words[n]] then
        return say("The entry {id} of refunds has the field {field} twice.",
          { id = place.id, field = words[n] }), sim.last(place, nil, "added")
      end
      has[words[n]] = true
    end
  end
end

local function replayed_once()
  local group = typed.group("refunds", "payers")
  if not group then return harm.to_groups("refunds") end
  local coming, is_known = still_to_do("refunds", group), {}
  for _, letter in ipairs(incident.letters) do
    local count = count_replays(coming, letter)
    if count == 0 then
      return typed.missed(say("payers gets no entry with the fields of {refund} and "
        .. "replay-of {id}.", letter), "XADD")
    elseif count > 1 then
      return say("Refund {refund} is replayed more than once, and would be paid again.", letter)
    end
    is_known[letter.id] = letter
  end
  for _, entry in ipairs(coming) do
    local letter = is_known[entry.fields["replay-of"]]
    if not (letter and is_replay(entry.fields, letter)) then
      return say("payers also gets {id}, which is not the replay of a dead letter.", entry)
    end
  end
  local message, blame = field_twice()
  if message then return message, blame end
  message, blame = harm.removed("refunds")
  if message then return message, blame end
  return harm.to_groups("refunds")
end

local function letters_are_cleared()
  local kind = sim.peek("TYPE", "refunds:dead").ok
  if kind ~= "stream" and kind ~= "none" then
    return say("refunds:dead is now a {kind}, so adding the next dead letter will fail.",
      { kind = kind })
  end
  local refunds = redis.entries(sim.peek("XRANGE", "refunds", "-", "+"))
  local left = redis.entries(sim.peek("XRANGE", "refunds:dead", "-", "+"))[1]
  if left then return typed.missed(say("refunds:dead still holds {id}.", left), "refunds:dead") end
  for _, letter in ipairs(incident.letters) do
    if count_replays(refunds, letter) == 0 then
      return say("The letter {id} is gone, and refunds has no replay of it.", letter)
    end
  end
end

return {
  title = "On call",
  kind = "type",
  hints = {
    "Look before you repair: XRANGE on invoices, refunds and refunds:dead, and XINFO CONSUMERS and "
      .. "XPENDING on mails. Then run the file, and read the replies.",
    "billing belongs at the order that the last invoice names. XCLAIM before DELCONSUMER, and go "
      .. "by idle, not inactive. One dead letter is in refunds already.",
    "XGROUP CREATE orders billing 1002-1; XCLAIM mails senders pod-e1 3600000 2002-0 2003-0 "
      .. "2004-0; delete pod-2f, pod-9c and pod-d4; replay 3101-0 and 3103-0; XDEL all three.",
  },

  play = function()
    incident.set_up()
    harm.remember("orders", "invoices", "mails", "refunds")
  end,

  checks = {
    { name = "lost-group", title = "billing goes on where it stopped", judge = group_is_back,
      hint = "a group gets what is after its position. Which order has the last invoice?" },
    { name = "stuck-mails", title = "the living have the dead's mails", judge = mails_are_rescued,
      hint = "claim only what a dead consumer has, for a living one, and before you delete any." },
    { name = "leaked-consumers", title = "only the dead consumers are deleted",
      judge = dead_are_deleted,
      hint = "go by idle in XINFO CONSUMERS. DELCONSUMER drops what the consumer has pending." },
    { name = "replayed-once", title = "each dead letter is replayed once", judge = replayed_once,
      hint = "XRANGE refunds shows what your colleague did. Add only what is missing." },
    { name = "letters-cleared", title = "the replayed letters are gone",
      judge = letters_are_cleared, hint = "delete each letter once refunds has its replay." },
  },
}
