-- The report store: it takes a page at a time, and refuses a token lower than one it has accepted.
local ledger = require "ledger"

local store = {}

-- Makes a new job a report of so many pages. job.writes lists the pages that the store accepted.
function store.order(job, pages)
  job.fields.pages = tostring(pages)
  job.pages, job.missing, job.has, job.writes = pages, pages, {}, {}
end

function store.write_page(fields, page, token)
  local job = ledger.job_of(fields)
  page, token = math.tointeger(tonumber(page)), tonumber(token)
  if not page or page < 1 or page > job.pages then
    sim.reject(("the page must be a whole number from 1 to %d"):format(job.pages))
  end
  if not token then sim.reject("the third argument, the token, must be a number") end
  sim.work(sim.draw("page", job.n * 100 + page, 700, 900), job.key)

  local last = job.writes[#job.writes]
  if last and token < last.token then
    local text = "%s page %d refused: token %s is lower than %s"
    sim.effect(text:format(job.key, page, token, last.token), job.key)
    return false
  end
  local event = sim.effect(("%s page %d stored, token %s"):format(job.key, page, token), job.key)
  job.writes[#job.writes + 1] = { event = event, actor = sim.name(), page = page, token = token }
  if not job.has[page] then
    job.has[page], job.missing = true, job.missing - 1
    if job.missing == 0 then ledger.record(job, "finished") end
  end
  return true
end

return store
