local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local WORKERS, PATIENCE = { "alice", "bob" }, 60000

-- Whether a worker is paused, or is in the middle of something. An idle one waits in XREADGROUP.
local function is_anyone_under_way()
  for _, name in ipairs(WORKERS) do
    local state = sim.state(name)
    if state ~= "waiting" and state ~= "crashed" then return true end
  end
  return false
end

-- A paused or slow worker may yet send what it has in hand, however long it takes to get there.
local function await_the_end()
  local since = sim.elapsed()
  while true do
    sim.sleep(499) -- out of step with the workers' seconds, so as not to meet each of their polls
    if is_anyone_under_way() then
      since = sim.elapsed()
    elseif cast.is_drained("jobs", "mail") or sim.elapsed() >= since + PATIENCE then
      return
    end
  end
end

-- The first job that was sent this many times or, with `more`, more often.
local function sent(times, more)
  for _, job in ipairs(ledger.jobs) do
    local count = #ledger.effects(job, "sent")
    if more and count > times or not more and count == times then return job end
  end
end

local function loses()
  for _, job in ipairs(ledger.jobs) do
    if not job.effects.sent and check.last(job, nil, "acked") then return end
  end
  local late = sent(0)
  if not late then return say("Every mail was sent.") end
  return say("{key} was not sent, but Redis still has it for the next worker: that is late, "
    .. "not lost.", late), check.blame(late)
end

local function reorders()
  local job = sent(0) or sent(1, true)
  if job then return say("{key} was not sent exactly once.", job), check.blame(job) end
  if not check.order_per_key({ what = "sent" }).judge() then
    return say("The mails went out in order.")
  end
end

return {
  title = "Break a naive worker",
  kind = "break",
  hints = {
    "Read the worker a line at a time, and ask: what if it stops here? What if this call goes "
      .. "wrong, or takes long?",
    "A crash loses nothing here, as the entry stays pending. When is a mail acknowledged though it "
      .. "was not sent? When is it sent, but not acknowledged? What does bob do while alice "
      .. "is slow?",
    "Let a send_mail fail. Crash a worker after send_mail, before its XACK. Slow one mail down by "
      .. "more than the second between two jobs, but by less than the 5 s after which it is "
      .. "claimed.",
  },

  setting = { jobs = 4, gap = { 1000, 1000 } },
  lends = { "crash", "pause", "slow", "fail" },
  victims = WORKERS,
  services = { send_mail = ledger.service("sent", 300, 300) },

  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "mail", "$", "MKSTREAM")
    for _, name in ipairs(WORKERS) do sim.spawn(name, "worker.lua") end
    ledger.produce("jobs", run)
    await_the_end()
  end,

  outcome = function()
    local lines = {}
    for i, event in ipairs(sim.events("effect")) do
      lines[i] = say("{text} by {actor}", event)
    end
    for _, job in ipairs(ledger.jobs) do
      if not job.effects.sent then lines[#lines + 1] = say("{key} NOT sent", job) end
    end
    return lines
  end,

  checks = {
    { name = "lose", title = "a mail is lost for good", judge = loses,
      hint = "a group forgets an entry at its XACK. Must the mail have been sent by then?" },
    { name = "repeat", title = "a mail is sent twice",
      hint = "what does Redis know about a mail that is sent and not yet acknowledged?",
      judge = function() return not sent(1, true) and say("No mail was sent more than once.") end },
    { name = "reorder", title = "the mails go out once each, out of order", judge = reorders,
      hint = "a group hands entries out in order. Who says in which order they are finished?" },
  },
}
