"""A script neither costs a right answer its marks nor gets a wrong one past a check.

Each lab's own answers are judged again, with their commands sent through EVAL."""
import re

import pytest
from kit import LABS, SANITIZED, streamlab, verdict_of, write

SENDER = "return redis.pcall(unpack(ARGV))"
# What a script may not send, and what would not wait in one.
DIRECT = """MULTI EXEC DISCARD WATCH UNWATCH EVAL EVALSHA SCRIPT CLIENT CONFIG SIM WAIT WAITAOF
    BLOCK BLPOP BRPOP BLMOVE""".split()

# It takes no line of its own, so the answer's lines keep their numbers.
LUA_PREFIX = " ".join(f"""
local redis = (function(real)
  local direct = {{ {", ".join(word + " = true" for word in DIRECT)} }}
  local function through(send)
    return function(...)
      for _, word in ipairs {{ ... }} do
        if direct[tostring(word):upper()] then return send(...) end
      end
      return send("EVAL", "{SENDER}", 0, ...)
    end
  end
  return setmetatable({{ call = through(real.call), pcall = through(real.pcall) }},
    {{ __index = real }})
end)(redis);
""".split())


def typed_through_script(line):
    prompt, command = re.match(r"(\S*> )?(.*)", line).groups("")
    is_direct = set(DIRECT) & set(command.upper().split())
    is_command = re.match(r"[A-Za-z]+ ", command) and not is_direct
    return f'{prompt}EVAL "{SENDER}" 0 {command}' if is_command else line


def through_scripts(answer, folder):
    text = answer.read_text()
    if answer.suffix == ".lua":
        return write(folder / answer.name, LUA_PREFIX + text)
    return write(folder / answer.name, "\n".join(map(typed_through_script, text.split("\n"))))


def answers(kind):
    found = []
    for lab in sorted(path.parent for path in LABS.glob("*/lab.lua")):
        if lab.name == "25-scripts":  # Its answers are scripts already, and it limits EVAL.
            continue
        is_typed = 'require "typed"' in (lab / "lab.lua").read_text()
        found += sorted((lab / kind).glob("*.redis" if is_typed else "*.lua"))
    return [pytest.param(path, id=f"{path.parents[1].name}/{path.stem}") for path in found]


@pytest.mark.parametrize("answer", answers("solutions"))
def test_a_right_answer_stays_right(tmp_path, answer):
    streamlab("check", answer.parents[1], through_scripts(answer, tmp_path), "--schedules", 100)


@pytest.mark.parametrize("answer", answers("mistakes")[::8 if SANITIZED else 1])
def test_a_wrong_answer_stays_wrong(tmp_path, answer):
    check = answer.parents[1], through_scripts(answer, tmp_path)
    assert not (verdict_of(*check, "--schedules", 1)["passed"] and verdict_of(*check)["passed"])


@pytest.mark.parametrize("script", [
    "while true do pcall(function() while true do end end) end",
    "return string.find(string.rep('a', 99), string.rep('a*', 30) .. 'b')",
    "local s = 'x' while true do s = s .. s end",
    "local t = {} for i = 1, 60 do t = {t, t} end return cjson.encode(t)",
    "local t = {} for i = 1, 16 do t = {t, t, t, t, t, t} end return cmsgpack.pack(t)",
    "local s = ('x'):rep(2^23) return cmsgpack.pack{s, s, s, s, s, s, s, s, s, s, s, s}",
    "local s = ('x'):rep(2^23) while true do pcall(struct.unpack, 's', s) end",
    "local s = (' '):rep(2^23) while true do struct.size(s) end",
    "local t = {} for i = 1, 60 do t = {t, t} end return t",
    "while true do redis.call('PING') end"])
def test_a_runaway_script_ends_the_run(tmp_path, script):
    answer = write(tmp_path / "answer.lua", f'redis.pcall("EVAL", "{script}", 0)')
    assert "endless loop in a script?" in streamlab("check", 13, answer, status=1).stdout
