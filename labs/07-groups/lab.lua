local typed = require "typed"

local ORDERS = { "1-0", "2-0", "3-0", "4-0" }

local function in_the_future(stream, group)
  local position = group["last-delivered-id"]
  local newest = redis.map(sim.peek("XINFO", "STREAM", stream))["last-generated-id"]
  if redis.compare(position, newest) > 0 then
    return ("%s stands at %s, in the future, so it could miss new %s."):format(
      group.name, position, stream)
  end
end

-- Whether the group's position is as it should be: of the four orders, it has been given since the
-- set-up, or has still to be given, exactly those in `wanted`.
local function reads(name, wanted)
  local group = typed.group("orders", name)
  if not group then return typed.missed("orders has no group " .. name .. ".", name) end
  local position, given, ids = group["last-delivered-id"], {}, {}
  for _, event in ipairs(sim.events("delivered")) do
    if event.actor ~= "lab" and event.group == name then given[event.id] = true end
  end
  for _, id in ipairs(ORDERS) do
    if typed.ids(sim.peek("XRANGE", "orders", id, id)) ~= id then
      return "Order " .. id .. " is gone."
    end
    if given[id] or redis.compare(id, position) > 0 then ids[#ids + 1] = id end
  end
  local got = #ids > 0 and table.concat(ids, " ") or "none"
  if got ~= wanted then
    return typed.missed(("%s stands at %s, so of the four orders it gets %s. It should get %s.")
      :format(name, position, got, wanted), name)
  end
  return in_the_future("orders", group)
end

local function rewinds()
  local message, blame = reads("billing", "3-0 4-0")
  if message then return message, blame end
  local pending = redis.pending(sim.peek("XPENDING", "orders", "billing", "1-0", "1-0", 1))[1]
  if not pending or pending.consumer ~= "alice" then
    return "billing has forgotten that alice has not finished order 1-0."
  end
end

local function makes_the_stream()
  local group = typed.group("refunds", "mail")
  if not group then
    return typed.missed("refunds has no group mail.", "refunds")
  elseif redis.map(sim.peek("XINFO", "STREAM", "refunds"))["entries-added"] > 0 then
    return "An entry was added to refunds, and nobody has asked for a refund."
  end
  return in_the_future("refunds", group)
end

local function destroys()
  if not sim.peek("XINFO", "STREAM", "orders") then return "The stream orders is gone." end
  if typed.group("orders", "legacy") then
    return typed.missed("legacy is still there.", "legacy")
  end
end

local function inspects()
  for _, event in ipairs(typed.sent("XINFO", "orders", 3)) do
    if event.words[2]:upper() == "GROUPS" then return end
    if event.words[2]:upper() == "STREAM" and event.words[4] then return end -- FULL lists them too
  end
  return typed.missed("Nothing asks for the groups of orders.", "XINFO")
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
      judge = function() return reads("alerts", "none") end },
    { name = "no-stream-yet", title = "mail waits on refunds", judge = makes_the_stream,
      hint = "XGROUP CREATE has an option for a stream that does not exist yet." },
    { name = "rewind", title = "billing goes back, and forgets nothing", judge = rewinds,
      hint = "a group gets what is after its position, and its pending list dies with it." },
    { name = "destroy", title = "legacy is gone", judge = destroys },
    { name = "inspect", title = "the groups are listed", judge = inspects },
  },
}
