-- Putting whole sentences and phrases together, so that the result can still be translated.
local say = require "say"

local prose = {}

-- One sentence, and then another.
function prose.join(first, second)
  return say("{first} {second}", { first = first, second = second })
end

-- Phrases with commas between them: "sent, audited".
function prose.list(first, second, ...)
  if not second then return first end
  return say("{first}, {rest}", { first = first, rest = prose.list(second, ...) })
end

-- What stands before the words in a problem's line: a comment's mark, or a question's check.
local function margin_of(line)
  return line:match("^# ") or line:match("^%? %S+ %b[] ") or line:match("^%? %S+ ") or ""
end

-- A predict lab's problem, with its places filled in. Each comment line and each question's reason
-- is a sentence of its own.
function prose.problem(transcript, places)
  return (transcript:gsub("\n +", " "):gsub("[^\n]+", function(line)
    local margin = margin_of(line)
    return margin .. say(line:sub(#margin + 1), places)
  end))
end

return prose
