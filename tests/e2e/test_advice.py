"""Habits from other languages get a true hint or none, and print shows tables."""
import json

import pytest
from kit import RELEASED, streamlab, without_echo, write

PAGE = """redis.call("XADD", "s", "1-0", "job", "m01") redis.call("XGROUP", "CREATE", "s", "g", 0)
local page = redis.entries(redis.call("XREADGROUP", "GROUP", "g", "c", "STREAMS", "s", ">"))
"""


def hint_in(error):
    """What follows the message and the line that it quotes."""
    return without_echo(error).partition("\n")[2].strip()


def run(tmp_path, code, status=0):
    return streamlab("run", write(tmp_path / "a.lua", PAGE + code + "\n"), status=status)


@pytest.mark.parametrize("code, hint", [
    ('redis.call("XACK", "s", "g", { "1-0" })', "table.unpack(list)"),
    ('redis.call("XACK", "s", "g", {})', "table.unpack(list)"),
    ('redis.call("XACK", "s", "g", page[1])', "whole entry"),
    ('redis.call("XACK", "s", "g", page)', "list of tables"),
    ('redis.call("XACK", "s", "g", table.unpack({}))', "empty list"),
    ('redis.call("XADD", "s", "*", { id = "7" })', "redis.flatten"),
    ("print(page[-1].id)", "list[#list]"),
    ('redis.call("XACK", "s", "g", page[-1])', "list[#list]"),
    ("print(page[0].id)", "start at 1"),
    ("print(page[2].id)", "shorter"),
    ("print(len(page))", "#x"),
    ("time.sleep(1)", "sim.sleep(ms)"),
    ("sleep(1)", "sim.sleep(ms)"),
    ("print(time.time())", "sim.now()"),
    ("import time\nprint(1)", "nothing to import"),
    ("local text = [[\n  seen[ARGV[1]] = true\n]]", "[=["),
    ("local text = [[\n  local x = t[ARGV[i + 1]]\n  return x\n]]", "[=["),
    ("local text = [[return KEYS[1]]]", "[=["),
    ("local text = [[return KEYS[1] ]] print(text text)", None),
    ("local text = [=[return t[ARGV[1]]]=] print(text text)", None),
    ("// read it", "starts with --"),
    ("// a != b", "starts with --"),
    ("local n = 1 // how many we have\nprint(n)", "starts with --"),
    ("local n = 1\n// how many\nprint(n)", "starts with --"),
    ("local n = 1 // count\nprint(n)", "starts with --"),
    ("print(1) // done", "starts with --"),
    ("print(1) # done", "starts with --"),
    ("for e in page do end", "needs ipairs"),
    ("for _, e in page do end", "needs ipairs"),
    ("for e in page:\n  print(e)", "while ... do"),
    ("for e in ipairs(page) do\n  print(e.id)\nend", "first variable"),
    ("for i in range(3) do end", "for i = 1, 10"),
    ("for (i = 0; i < 3; i = i + 1) {}", "for i = 1, 10"),
    ("local ids = []", "with braces"),
    ('local t = {"a": 1}', "with = and"),
    ("print(page[1:2])", "no slices"),
    ('page.append(redis.call("PING"))', "table.insert"),
    ("page:push(1)", "table.insert"),
    ("for k, v in page[1].fields.items() do end", "pairs(t)"),
    ("if page.length > 0 then end", "#list"),
    ("for i = 1, page.length do end", "#list"),
    ("print(page.size())", "#list"),
    ("if page.length == 1 then return end\nprint(page[2].id)", "Its length is #list"),
    ("try:\n  print(1)\nexcept:\n  print(2)", "no try"),
    ("try {\n  print(1)\n} catch (e) {}", "no try"),
    ("try\n  print(1)\nend", "no try"),
    ("while true do\n  if page then continue end\nend", "no 'continue'"),
    ("while true do\n  continue\n\nend", "no 'continue'"),
    ('pcall(redis.call("XGROUP", "CREATE", "s", "g", 0))', "pcall(f, x)"),
    ('local function f() end\npcall(f(1))', "pcall(f, x)"),
    ('local r = pcall(redis.call, "PING")\nprint(r.ok)', "true or false first"),
    ('local r = redis.call("XREAD", "STREAMS", "s", "$")\nif r == nil then return end\n'
     "print(r[1])", "not equal to nil"),
    ('local at = redis.call("GET", "at")\nif at == nil then at = "0" end\n'
     'redis.call("XREAD", "STREAMS", "s", at)', "not equal to nil"),
    ('print("(" .. redis.call("GET", "at"))', "Supply a default"),
    ('local e = redis.entries(redis.call("XCLAIM", "s", "g", "d", 0, "1-0", "JUSTID"))[1]\n'
     "print(e.fields.job)", "Leave JUSTID out"),
    ("print(None)", "nil, true and false"),
    ("print(str(1))", "tostring(x)"),
    ("let n = 1", "'local'"),
    ('print("n: %d" % 1)', "string.format"),
    # These only look like such a habit.
    ("local t = { len = 1 } print(t.len, lenn)", "Check the spelling"),
    ('print("a != b" 1)', None),
    ("print(1 1) -- n += 1", None),
    ("while true do\n  page\nend", None),
    ("local t = {} local k = 'a' print(t[k].b)", None),
    ("local n = 7 // 2\nprint(n n)", None),
    ("local n = 1 print(n.id)", None),
    ('redis.call("XACK", "s", "g", page[1].fields)', None),
])
def test_a_slip_gets_a_true_hint_or_none(tmp_path, code, hint):
    given = hint_in(run(tmp_path, code, status=1).stderr)
    assert hint in given if hint else given == ""


@pytest.mark.parametrize("code, hint", [
    ('local e = redis.entries({ "1-0", "2-0" })[1] local how = "JUSTID"\nsend_mail(e.fields)',
     "Leave JUSTID out"),
    ("for e in ipairs({ {} }) do\n  send_mail(e)\nend", "first variable"),
])
def test_a_slip_in_the_argument_of_a_service(tmp_path, code, hint):
    done = streamlab("check", RELEASED, write(tmp_path / "a.lua", code), "--json", status=1)
    assert hint in hint_in(json.loads(done.stdout)["checks"][0]["message"])


@pytest.mark.parametrize("answer", ["＃ 第一步\n%s", "＃第一步\n%s", "%s ＃ 长度",  "%s　＃　长度"])
def test_a_full_width_hash_starts_a_comment_in_a_typed_answer(tmp_path, answer):
    done = streamlab("run", 1, write(tmp_path / "a.redis", answer % "XLEN log" + "\n"))
    assert "(integer) 6" in done.stdout and "(error)" not in done.stdout


def test_a_full_width_hash_with_no_space_after_it_is_explained(tmp_path):
    told = streamlab("check", 1, write(tmp_path / "a.redis", "XLEN log ＃长度"), status=1).stdout
    assert "a.redis:1: " in told and "put a space after" in told
    streamlab("run", 1, write(tmp_path / "a.redis", 'XADD log * tag "a ＃话题"'))


@pytest.mark.parametrize("code, shown", [
    ("print(page)", '{ { fields = { job = "m01" }, id = "1-0", stream = "s" } }'),
    ("print({}, 'a', { 1, false, nil, 2.5 })", "{}\ta\t{ 1, false, [4] = 2.5 }"),
    ("print({ b = 1, a = 2, [true] = 3, [-1] = 4, ['a b'] = 5, ['end'] = 6 })",
     '{ [-1] = 4, a = 2, ["a b"] = 5, b = 1, ["end"] = 6, [true] = 3 }'),
    (r"print({ 'a\n\"b\"', '张' })", r'{ "a\n\"b\"", "张" }'),
    ("local t, u = {}, { 1 } t.me, t[1], t[2] = t, u, u print(t)", "{ { 1 }, { 1 }, me = {...} }"),
    ("local t = setmetatable({}, { __tostring = function() return 'T' end }) print(t, { t })",
     "T\t{ T }"),
    ("local t = {} for _ = 1, 1e4 do t = { t } end print(t)", "{ " * 16 + "{...}" + " }" * 16),
])
def test_print_shows_a_table(tmp_path, code, shown):
    assert run(tmp_path, code).stdout == shown + "\n"


def test_printing_a_table_stays_within_the_budgets(tmp_path):
    code = "local t = {} for _ = 1, 15 do t = { t, t, t, t, t, t, t, t } end\nprint(t)"
    told = streamlab("check", RELEASED, write(tmp_path / "a.lua", code), status=1).stdout
    assert "a.lua:2: too much output" in told
