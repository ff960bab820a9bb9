-- The judges of this lab's own rules.
local cast = require "cast"
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local rules = { min_idle = 5000, texts = 20 }

-- The worker to whom a read or a claim gave the entry. It may call its consumer what it likes.
local function receiver(handing)
  for _, name in ipairs(cast.names) do
    if name == handing.consumer then return name end
  end
  return handing.actor
end

local function last_handing(job, step)
  return check.last(job, step, "delivered", "redelivered", "claimed")
end

local function owner_at(job, step)
  local handing = last_handing(job, step)
  return handing and receiver(handing)
end

-- The `added` events of the job's entries in billed and in rejected, but for any that was deleted.
function rules.filings(job)
  local found = {}
  for _, added in ipairs(ledger.forwarded(job)) do
    local is_filing = added.stream == "billed" or added.stream == "rejected"
    if is_filing and not check.last(added, nil, "deleted") then found[#found + 1] = added end
  end
  return found
end

-- Each time that a report went from one worker to another: { job, claim, from, idle }. The idle
-- time is counted here, since XNACK, or XCLAIM with IDLE, can change what Redis says it is.
local function takeovers()
  local found, latest = {}, {}
  for _, handing in ipairs(sim.events("delivered", "redelivered", "claimed")) do
    local job = handing.stream == "jobs" and ledger.by_id(handing.id)
    if job then
      local before = latest[job]
      if before and receiver(before) ~= receiver(handing) then
        found[#found + 1] =
          { job = job, claim = handing, from = receiver(before), idle = handing.time - before.time }
      end
      latest[job] = handing
    end
  end
  return found
end

-- Whether another worker then claims such a report is only a matter of when it happens to look.
-- A page of a report that was already lost is for only_the_owner to judge.
local function left_idle(job, calm_until)
  for _, write in ipairs(job.writes) do
    if write.step > calm_until then return end
    local beat = last_handing(job, write.step)
    if beat and receiver(beat) == write.actor and write.time - beat.time >= rules.min_idle then
      return say("{actor} let {job} be idle for {ms} ms as it worked, so anyone could claim it.",
        { actor = write.actor, job = job.key, ms = write.time - beat.time }),
        check.blame(job, write, beat)
    end
  end
end

function rules.heartbeat()
  local calm_until = math.huge
  for _, event in ipairs(sim.events("fault")) do
    if event.fault ~= "cue" then calm_until = math.min(calm_until, event.step) end
  end
  for _, takeover in ipairs(takeovers()) do
    local job, claim = takeover.job, takeover.claim
    local first = job.writes[1]
    if first and job.began[1] < claim.step and claim.step < calm_until
      and first.actor == takeover.from then
      return say("{actor} took {job} from {owner}, who had begun it and was alive to finish.",
        { actor = claim.actor, job = job.key, owner = takeover.from }),
        check.blame(job, first.step > claim.step and first or claim, claim, first)
    end
  end
  for _, job in ipairs(ledger.jobs) do
    local message, blame = left_idle(job, calm_until)
    if message then return message, blame end
  end
end

local function wrote_on(job, losses)
  local strays = {}
  for _, write in ipairs(job.writes) do
    if owner_at(job, write.step) ~= write.actor then
      strays[write.actor] = (strays[write.actor] or 0) + 1
      if strays[write.actor] > (losses[job.key .. write.actor] or 0) then return write end
    end
  end
end

function rules.only_the_owner()
  local losses = {}
  for _, takeover in ipairs(takeovers()) do
    local job, claim, from = takeover.job, takeover.claim, takeover.from
    if takeover.idle < rules.min_idle then
      return say("{actor} took {job} from {owner}, after an idle time of {ms} ms.",
        { actor = claim.actor, job = job.key, owner = from, ms = takeover.idle }),
        check.blame(job, claim, check.last(job, claim.step, "released"))
    end
    losses[job.key .. from] = (losses[job.key .. from] or 0) + 1
  end
  for _, job in ipairs(ledger.jobs) do
    local deeds = rules.filings(job)
    deeds[#deeds + 1] = check.last(job, nil, "acked")
    for _, deed in ipairs(deeds) do
      local owner = owner_at(job, deed.step)
      if owner and owner ~= deed.actor then
        return say(deed.kind == "acked" and "{actor} acknowledged {job}, which {owner} owned."
          or "{actor} filed {job}, which {owner} owned.",
          { actor = deed.actor, job = job.key, owner = owner }), check.blame(job, deed)
      end
    end
    local write = wrote_on(job, losses)
    if write then
      return say("{actor} went on writing {job} without owning it.",
        { actor = write.actor, job = job.key }), check.blame(job, write)
    end
  end
end

function rules.all_filed()
  for _, job in ipairs(ledger.jobs) do
    if not rules.filings(job)[1] then
      return say("{key} is neither in billed nor in rejected.", job),
        check.blame(job, check.last(job, nil, "acked"))
    end
  end
end

function rules.books()
  local due = 0
  for _, job in ipairs(ledger.jobs) do
    local first, again = table.unpack(rules.filings(job))
    local finished = ledger.effects(job, "finished")[1]
    local places = { job = job.key, price = job.fields.price, stream = first and first.stream,
      again = again and again.stream }
    if again then
      return say("{job} was filed in {stream}, and again in {again}.", places),
        check.blame(job, again, first)
    elseif first and (first.stream == "billed") ~= (job.price ~= nil) then
      return say("{job}, whose price is '{price}', was filed in {stream}.", places),
        check.blame(job, first)
    elseif first and not (finished and finished.step < first.step) then
      return say("{job} was filed before all its pages were stored.", places),
        check.blame(job, first)
    end
    due = due + (first and job.price or 0)
  end
  local revenue = sim.peek("GET", "revenue") or "0"
  if tonumber(revenue) ~= due then
    return say("revenue is {revenue}, but the prices of the reports in billed add up to {due}.",
      { revenue = revenue, due = due }), table.remove(sim.commands("INCRBY"))
  end
end

function rules.by_sha()
  local sent = {}
  for _, event in ipairs(sim.commands("EVAL", "EVAL_RO", "SCRIPT")) do
    if event.command ~= "SCRIPT" or (event.words[2] or ""):upper() == "LOAD" then
      sent[event.actor] = (sent[event.actor] or 0) + 1
      if sent[event.actor] > rules.texts then
        return say("{actor} sent the text of a script more than {most} times.",
          { actor = event.actor, most = rules.texts }), event
      end
    end
  end
end

return rules
