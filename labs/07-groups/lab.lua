local say = require "say"
local typed = require "typed"

local ORDERS = { "1-0", "2-0", "3-0", "4-0" }
local UNFINISHED = "1-0" -- alice has it, for billing

local function in_the_future(stream, group)
  local position = group["last-delivered-id"]
  local newest = redis.map(sim.peek("XINFO", "STREAM", stream))["last-generated-id"]
  if redis.compare(position, newest) > 0 then
    return say("{group} stands at {position}, in the future, so it could miss new {stream}.",
      { group = group.name, position = position, stream = stream })
  end
end

-- The step at which the student last made this group of orders, or 0. What an earlier group of the
-- same name was given went with it.
local function made_at(name)
  local step = 0
  for _, event in ipairs(typed.sent("XGROUP", "orders", 3)) do
    if event.words[2]:upper() == "CREATE" and event.words[4] == name then step = event.step end
  end
  return step
end

-- Says of an ID whether the group has been given it since the set-up, or is yet to be.
local function getter(group)
  local given, since = {}, made_at(group.name)
  for _, event in ipairs(sim.events("delivered", "claimed", "released")) do
    local is_its = event.stream == "orders" and event.group == group.name and event.step >= since
    local was_there = group.name == "billing" and event.id == UNFINISHED
      and event.kind ~= "delivered"
    if is_its and event.actor ~= "lab" and not was_there then given[event.id] = true end
  end
  return function(id) return given[id] or redis.compare(id, group["last-delivered-id"]) > 0 end
end

-- An order that the student added, and that the group will never see. One that wants no old orders
-- may skip those from before it was made.
local function skips_new_order(name, gets, wants_old)
  local since = wants_old and 0 or made_at(name)
  for _, event in ipairs(sim.events("added")) do
    local is_new = event.stream == "orders" and event.actor ~= "lab" and event.step > since
    if is_new and not gets(event.id) and sim.peek("XRANGE", "orders", event.id, event.id)[1] then
      return say("{group} never gets the new order {id}.", { group = name, id = event.id }), event
    end
  end
end

-- Whether, of the four orders, the group gets exactly those in `wanted`, and every new one.
local function reads(name, wanted)
  local group = typed.group("orders", name)
  if not group then
    return typed.missed(say("orders has no group {group}.", { group = name }), name)
  end
  local gets, ids = getter(group), {}
  for _, id in ipairs(ORDERS) do
    if typed.ids(sim.peek("XRANGE", "orders", id, id)) ~= id then
      return say("Order {id} is gone.", { id = id })
    end
    if gets(id) then ids[#ids + 1] = id end
  end
  local got = table.concat(ids, " ")
  if got ~= wanted then
    local sentence = got == ""
        and "{group} stands at {position}, so of the four orders it gets none. "
          .. "It should get {wanted}."
      or wanted == ""
        and "{group} stands at {position}, so of the four orders it gets {got}. It should get none."
      or "{group} stands at {position}, so of the four orders it gets {got}. "
        .. "It should get {wanted}."
    local places = { group = name, position = group["last-delivered-id"], got = got,
      wanted = wanted }
    return typed.missed(say(sentence, places), name)
  end
  local message, blame = skips_new_order(name, gets, wanted ~= "")
  return message or in_the_future("orders", group), blame
end

local function rewinds()
  local message, blame = reads("billing", "3-0 4-0")
  if message then return message, blame end
  local reply = sim.peek("XPENDING", "orders", "billing", UNFINISHED, UNFINISHED, 1)
  local pending = redis.pending(reply)[1]
  if not pending or pending.consumer ~= "alice" then
    return say("billing has forgotten that alice has not finished order 1-0.")
  end
end

local function makes_the_stream()
  local group = typed.group("refunds", "mail")
  if not group then
    return typed.missed(say("refunds has no group mail."), "refunds")
  elseif redis.map(sim.peek("XINFO", "STREAM", "refunds"))["entries-added"] > 0 then
    return say("An entry was added to refunds, and nobody has asked for a refund.")
  end
  return in_the_future("refunds", group)
end

local function destroys()
  if not sim.peek("XINFO", "STREAM", "orders") then return say("The stream orders is gone.") end
  if typed.group("orders", "legacy") then
    return typed.missed(say("legacy is still there."), "legacy")
  end
end

local function inspects()
  for _, event in ipairs(typed.sent("XINFO", "orders", 3)) do
    if event.words[2]:upper() == "GROUPS" then return end
    if event.words[2]:upper() == "STREAM" and event.words[4] then return end -- FULL lists them too
  end
  return typed.missed(say("Nothing asks for the groups of orders."), "XINFO")
end

return {
  title = "Groups and their positions",
  kind = "type",
  hints = {
    "A group's position is the last ID that it has been given. It gets what comes after that.",
    "0 is before every entry and $ is the newest one. XGROUP SETID moves a position and keeps the "
      .. "pending entries. 'help xgroup' in the console lists the options.",
    "XGROUP CREATE orders audit 0; for refunds add MKSTREAM; and to get 3-0 next, billing must "
      .. "stand at 2-0: XGROUP SETID orders billing 2-0.",
  },

  play = function()
    for n, id in ipairs(ORDERS) do redis.call("XADD", "orders", id, "total", 10 * n) end
    redis.call("XGROUP", "CREATE", "orders", "legacy", "0")
    redis.call("XGROUP", "CREATE", "orders", "billing", "0")
    redis.call("XREADGROUP", "GROUP", "billing", "alice", "STREAMS", "orders", ">")
    redis.call("XACK", "orders", "billing", "2-0", "3-0", "4-0")
  end,

  checks = {
    { name = "backlog", title = "audit gets every order", hint = "$ skips all that is there.",
      judge = function() return reads("audit", "1-0 2-0 3-0 4-0") end },
    { name = "from-now", title = "alerts gets only new orders",
      judge = function() return reads("alerts", "") end },
    { name = "no-stream-yet", title = "mail waits on refunds", judge = makes_the_stream,
      hint = "XGROUP CREATE has an option for a stream that does not exist yet." },
    { name = "rewind", title = "billing goes back, and forgets nothing", judge = rewinds,
      hint = "a group gets what is after its position, and its pending list dies with it." },
    { name = "destroy", title = "legacy is gone", judge = destroys },
    { name = "inspect", title = "the groups are listed", judge = inspects },
  },
}
