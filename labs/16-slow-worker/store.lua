-- The report store: it takes a page at a time, and refuses a token lower than one it has accepted.
local ledger = require "ledger"
local say = require "say"

local store = { page_ms = { 700, 900 } }

-- Makes a new job a report of so many pages. job.writes lists the pages that the store accepted,
-- and job.refusals the events of those that it did not.
function store.order(job, pages)
  job.fields.pages = tostring(pages)
  job.pages, job.missing, job.has, job.writes = pages, pages, {}, {}
  job.tokens, job.refusals = 0, {}
end

-- As in SQL: UPDATE reports SET token = token + 1 WHERE id = ? RETURNING token.
function store.new_token(fields)
  local job = ledger.job_of(fields)
  sim.work(2, job.key)
  job.tokens = job.tokens + 1
  sim.effect(say("{key} token {tokens} handed out", job), job.key)
  return job.tokens
end

function store.write_page(fields, page, token)
  local job = ledger.job_of(fields)
  page, token = math.tointeger(tonumber(page)), tonumber(token)
  if not page or page < 1 or page > job.pages then
    sim.reject(say("the page must be a whole number from 1 to {pages}", job))
  end
  if not token then sim.reject("the third argument, the token, must be a number") end
  local piece = { n = job.n * 100 + page } -- each page draws its own time
  sim.work(ledger.duration(piece, "page", table.unpack(store.page_ms)), job.key)

  local last = job.writes[#job.writes]
  local places = { job = job.key, page = page, token = token, last = last and last.token }
  if last and token < last.token then
    local text = say("{job} page {page} refused: token {token} is lower than {last}", places)
    table.insert(job.refusals, sim.effect(text, job.key))
    return false
  end
  local event = sim.effect(say("{job} page {page} stored, token {token}", places), job.key)
  job.writes[#job.writes + 1] = { event = event, actor = sim.name(), page = page, token = token }
  if not job.has[page] then
    job.has[page], job.missing = true, job.missing - 1
    if job.missing == 0 then ledger.record(job, "finished") end
  end
  return true
end

return store
