-- Jobs made from the user's sample entry, and telling them apart again. Each job has a mark, a
-- number that is put in those of its values that identify it, in a form that they could have had.
local sample = {}

local BEFORE_FIRST_MARK = 731000 -- unlike any number that a worker would have for another reason
local UUID = "^(%x%x%x%x%x%x%x%x%-%x%x%x%x%-%x%x%x%x%-%x%x%x%x%-)" .. ("%x"):rep(12) .. "$"

-- The value with the mark in it; or nil for one that may choose what the worker does, such as a
-- type, a count of attempts or a time.
local function marked(name, value, mark)
  local uuid = value:match(UUID)
  if uuid then return uuid .. "aaaaaa" .. mark end
  local user, domain = value:match("^([%w._+-]-)%d*(@[%w.-]+)$")
  if user then return user .. mark .. domain end
  local prefix = value:match("^(%a+[-_:#]?)%d%d+$")
  if prefix then return prefix .. mark end
  if value:match("^[1-9]%d+$") and #value < 9 then return mark end
  if ("_" .. name):lower():match("[_.-]id$") or name:match("%lI[dD]$") then
    return value:gsub("%d+$", "") .. mark
  end
end

local function marked_json(text, mark)
  return (text:gsub('"([^"]+)"(%s*:%s*)(%b"")', function(name, colon, quoted)
    local value = marked(name, quoted:sub(2, -2), mark)
    return value and ('"%s"%s"%s"'):format(name, colon, value)
  end):gsub('"([^"]+)"(%s*:%s*)(%d+)%f[^%w.]', function(name, colon, digits)
    local value = marked(name, digits, mark)
    return value and ('"%s"%s%s'):format(name, colon, value)
  end))
end

-- The words of job n's entry, from those of the sample: a name, its value, and so on.
function sample.entry(words, n)
  local mark, entry = tostring(BEFORE_FIRST_MARK + n), {}
  local is_placed = table.concat(words, " "):find("{n}", 1, true)
  for i = 1, #words, 2 do
    local name, value = words[i], words[i + 1]
    if is_placed then
      value = value:gsub("{n}", mark)
    elseif value:match("^%s*[{[]") then
      value = marked_json(value, mark)
    else
      value = marked(name, value, mark) or value
    end
    entry[i], entry[i + 1] = name, value
  end
  return entry
end

-- Those of the jobs whose mark or entry ID is in the text, in order.
function sample.named_in(text, jobs)
  local found, named = {}, {}
  for id in text:gmatch("%d+%-%d+") do found[id] = true end
  for digits in text:gmatch("%d+") do found[digits] = true end
  for n, job in ipairs(jobs) do
    if found[job.id] or found[tostring(BEFORE_FIRST_MARK + n)] then named[#named + 1] = job end
  end
  return named
end

local function holds(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then return true end
  end
  return false
end

-- The jobs that a call is about, from the text of each argument: several, if it takes a batch. The
-- argument that names the fewest decides, since another may be a cache of earlier jobs. A method's
-- object counts only if no argument names any. If two arguments disagree, it returns nil.
function sample.called_for(arguments, object, jobs)
  local lists, fewest = {}, nil
  for _, text in ipairs(arguments) do
    local named = sample.named_in(text, jobs)
    if named[1] then
      lists[#lists + 1] = named
      if not fewest or #named < #fewest then fewest = named end
    end
  end
  if not fewest then
    local named = sample.named_in(object, jobs)
    return not named[2] and named or nil
  end
  for _, named in ipairs(lists) do
    for _, job in ipairs(fewest) do
      if #named == #fewest and not holds(named, job) then return nil end
    end
  end
  return fewest
end

return sample
