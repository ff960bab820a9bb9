-- A slip in an option must show at the lab's own line, not later and somewhere in this folder.
local say = require "say"

local insist = {}

-- Returns options[name], which must be there and of this type.
function insist.on(options, name, kind)
  local value = type(options) == "table" and options[name]
  if type(value) ~= kind then
    error(say("this needs the option '{name}', a {type}", { name = name, type = kind }), 0)
  end
  return value
end

-- A function that refuses any options but these: a misspelt one must not pass for a rule.
function insist.on_only(names)
  local known = {}
  for name in names:gmatch("%S+") do known[name] = true end
  return function(options)
    if type(options) ~= "table" then error("this takes its options in braces, even none: {}", 0) end
    for name in pairs(options) do
      if not known[name] and type(name) == "string" then
        error(say("there is no option '{name}'", { name = name }), 0)
      end
    end
  end
end

return insist
