-- Words for people: one whole sentence with named places, so that it can be translated.
--
--   say("{job} was sent after {ms} ms.", { job = job.key, ms = took })
--
-- A fraction is written as briefly as it can be: 2.5, but 30 and not 30.0.
return function(sentence, places)
  return (sentence:gsub("{([%w_]+)}", function(name)
    local value = places and places[name]
    if value == nil then error("nothing is given for {" .. name .. "} in: " .. sentence, 4) end
    return math.type(value) == "float" and ("%.14g"):format(value) or tostring(value)
  end))
end
