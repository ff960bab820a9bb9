-- The judges of this lab's own rules.
local check = require "check"
local ledger = require "ledger"
local say = require "say"

local rules = { min_idle = 5000, texts = 20 }

local function owner_at(job, step)
  local handing = check.last(job, step, "delivered", "redelivered", "claimed")
  return handing and handing.consumer
end

-- The `added` events of the job's entries in billed and in rejected.
function rules.filings(job)
  local found = {}
  for _, added in ipairs(ledger.forwarded(job)) do
    if added.stream == "billed" or added.stream == "rejected" then found[#found + 1] = added end
  end
  return found
end

-- The claims that took a report from another worker.
local function takeovers()
  local found = {}
  for _, claim in ipairs(sim.events("claimed")) do
    local is_taken = claim.previous and claim.previous ~= "" and claim.previous ~= claim.consumer
    if is_taken and ledger.by_id(claim.id) then found[#found + 1] = claim end
  end
  return found
end

function rules.heartbeat()
  local calm_until = math.huge
  for _, event in ipairs(sim.events("fault")) do
    if event.fault ~= "cue" then calm_until = math.min(calm_until, event.step) end
  end
  for _, claim in ipairs(takeovers()) do
    local job = ledger.by_id(claim.id)
    local first = job.writes[1]
    if first and first.step < claim.step and claim.step < calm_until
      and first.actor == claim.previous then
      return say("{actor} took {job} from {owner}, who had begun it and was alive to finish.",
        { actor = claim.actor, job = job.key, owner = claim.previous }),
        check.blame(job, claim, first)
    end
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
  for _, claim in ipairs(takeovers()) do
    local job = ledger.by_id(claim.id)
    if claim.idle < rules.min_idle then
      return say("{actor} took {job} from {owner}, after an idle time of {ms} ms.",
        { actor = claim.actor, job = job.key, owner = claim.previous, ms = claim.idle }),
        check.blame(job, claim)
    end
    losses[job.key .. claim.previous] = (losses[job.key .. claim.previous] or 0) + 1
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
