"""Answers that eat time or memory get one verdict, at their own line, in bounded memory."""
import json
import os
import subprocess

import pytest
from kit import LABS, PROGRAM, SANITIZED, streamlab, write

RIGHT = sorted((LABS / "13-xclaim" / "solutions").glob("*.lua"))[0].read_text()
TIMES = "local function times(n, ...) local t = {} for _ = 1, n do " \
        "table.move({...}, 1, select('#', ...), #t + 1, t) end return table.unpack(t) end "
PENDING = "local k = sim.name() for i = 1, 2000 do redis.call('XADD', k, i, 'a', 'b') end " \
          "redis.call('XGROUP', 'CREATE', k, 'g', 0) local big = ('x'):rep(1 << 20) "
READ = "redis.call('XREADGROUP', 'GROUP', 'g', big, 'STREAMS', k, '>') "


def check(tmp_path, code, lab="13", name="runs"):
    """The exit status, the named check's message, and the most memory that a process held."""
    write(tmp_path / "a.lua", "-- first\n" + code)
    with subprocess.Popen([PROGRAM, "check", lab, "a.lua", "--json"], cwd=tmp_path,
                          stdout=subprocess.PIPE) as process:
        checks = json.loads(process.stdout.read())["checks"]
        _, status, usage = os.wait4(process.pid, 0)
    messages = [each["message"] for each in checks if each["name"] == name]
    return os.waitstatus_to_exitcode(status), messages[0], usage.ru_maxrss >> 10


@pytest.mark.parametrize("code", [
    "string.find(('a'):rep(4500), '.-b')",
    "pcall(string.match, ('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
    "for _ in ('a'):rep(99999):gmatch('a*b') do end",
    "string.gsub(('('):rep(99999), '%b()', '')",
    "string.gsub(('a'):rep(99999), '', ('%0'):rep(99999))",
    "string.find(('a'):rep(1 << 22), ('a'):rep(1 << 21) .. 'b', 1, true)",
    "string.rep('', 1 << 60)",
    "table.move({}, 1, 1 << 60, 1)",
    "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
    "local t = {} for i = 1, 1e5 do t[i] = '' end while true do table.concat(t) end",
    "local t = {} for i = 1, 1e5 do t[i] = i end while true do table.insert(t, 1, 0) end",
    "local t = {} for i = 1, 1e5 do t[i] = i end while true do table.sort(t) end",
    "local s = (' '):rep(1 << 22) while true do tonumber(s) end",
    "local s = (' '):rep(1 << 22) while true do utf8.len(s) end",
    "local s = (' '):rep(1 << 22) while true do string.pack(s) end",
    "local s = (' '):rep(1 << 19) while true do s:byte(1, -1) end",
])
def test_the_work_of_a_library_call_is_counted(tmp_path, code):
    status, message, _ = check(tmp_path, code + "\n" + RIGHT)
    assert status == 1 and message.startswith("a.lua:2: ") and "budget of" in message


@pytest.mark.parametrize("spent", range(19_995_000, 20_000_001, 1000))
def test_an_endless_search_cannot_start_on_the_last_of_the_budget(tmp_path, spent):
    status, message, _ = check(tmp_path, f"""local s, p = ('a'):rep(40), ('a*'):rep(30) .. 'b' \
        string.rep('', {16 * spent}) s:find(p)""")
    assert status == 1 and "budget of" in message


def test_slow_calls_within_the_budget_do_not_add_up_across_schedules(tmp_path):
    answer = write(tmp_path / "a.lua", "string.find(('a'):rep(700), '.-b')\n" + RIGHT)
    assert "PASS" in streamlab("check", 13, answer, "--schedules", 35).stdout


def test_what_only_the_timer_can_stop_gets_no_verdict(tmp_path):
    answer = write(tmp_path / "a.lua", "local a, b = ('x'):rep(1 << 24), ('x'):rep(1 << 24)\n"
                                       "while a <= b do end")
    done = streamlab("check", 13, answer, status=3)
    assert "a.lua:2: no verdict" in done.stderr and "FAIL" not in done.stdout


@pytest.mark.parametrize("code", [
    PENDING + "while true do redis.call('MULTI') for _ = 1, 2000 do "
    "redis.call('XGROUP', 'SETID', k, 'g', 0) "
    "redis.call('XREADGROUP', 'GROUP', 'g', 'c', 'STREAMS', k, '>') "
    "redis.call('XGROUP', 'DELCONSUMER', k, 'g', 'c') end redis.pcall('EXEC') end",
    PENDING + "for g = 1, 1e9 do redis.call('XGROUP', 'CREATE', k, g, 0) "
    "redis.call('XREADGROUP', 'GROUP', g, 'c', 'STREAMS', k, '>') end",
    PENDING + READ + "redis.call('XPENDING', k, 'g', '-', '+', 2000)",
    PENDING + READ + "redis.call('XINFO', 'STREAM', k, 'FULL', 'COUNT', 0)",
    PENDING + READ + "local odd = {} for i = 1, 1000 do odd[i] = 2 * i end "
    "redis.call('XCLAIM', k, 'g', big .. 'y', 0, table.unpack(odd)) "
    "redis.call('XAUTOCLAIM', k, 'g', 'c', 0, 0, 'COUNT', 2000, 'JUSTID')",
    "redis.call('SET', 'k', ('x'):rep(1 << 22)) while true do redis.call('GET', 'k') end",
    TIMES + "local t = { times(1e4, '') } "
    "while true do redis.call('RPUSH', 'l', table.unpack(t)) end",
    TIMES + "local t = { times(1e4, '') } redis.call('MULTI') "
    "while true do redis.call('RPUSH', 'l', table.unpack(t)) end",
    "local t = {} while true do t[#t + 1] = ('x'):rep(1 << 12):rep(1 << 8) sim.sleep(1) end",
    "while true do pcall(send_mail, { job = ('x'):rep(1 << 10):rep(1000) }) end",
])
def test_no_answer_takes_check_past_512_mb(tmp_path, code):
    status, message, megabytes = check(tmp_path, code)
    assert status == 1 and message.startswith("a.lua:2: ")
    assert SANITIZED or megabytes < 400  # other processes share 48 MiB more


def write_lab(tmp_path, worker, play, judge=""):
    folder = tmp_path / "90-polls"
    write(folder / "starter.lua", worker)
    write(folder / "README.md", "# Polls\n")
    write(folder / "expected.txt", "250\n")
    write(folder / "lab.lua", f"""return {{
      title = "Polls", kind = "code", story = {{}},
      checks = {{ {{ name = "x", title = "x", progress = true, judge = function() {judge} end }} }},
      play = function() sim.spawn("w", sim.student) {play} end,
      outcome = function() return {{ (sim.fruitless("w")) }} end }}""")
    return folder


@pytest.mark.parametrize("worker, count", [
    ("while true do redis.call('BLMOVE', 'in', 'out', 'LEFT', 'RIGHT', 0) end", 0),
    ("while true do redis.call('BLPOP', 'in', 0) end", 0),
    ("while true do redis.call('MULTI') redis.call('INCR', 'n') redis.call('EXEC') end", 0),
    ("for _ = 1, 99 do redis.call('BLPOP', 'other', 0.001) end", 99),
    ("for _ = 1, 99 do redis.call('MULTI') redis.call('GET', 'n') redis.call('EXEC') end", 297),
])
def test_only_commands_that_did_nothing_are_polling(tmp_path, worker, count):
    lab = "for _ = 1, 400 do sim.sleep(2) redis.call('RPUSH', 'in', 'x') end"
    assert int(streamlab("run", write_lab(tmp_path, worker, lab)).stdout) == count


def test_six_actors_may_poll_through_ten_minutes_of_silence(tmp_path):
    worker = "while true do redis.entries(redis.call('XREAD', 'COUNT', 9, 'STREAMS', 's', 0)) " \
             "sim.sleep(3) end"
    lab = "for i = 2, 6 do sim.spawn('w' .. i, sim.student) end sim.sleep(600000)"
    judge = "local all = sim.commands() return #all .. ' ' .. all[600000].time, all[600000]"
    folder = write_lab(tmp_path, worker, lab, judge)
    status, message, megabytes = check(tmp_path, worker, folder, "x")
    assert (status, message) == (1, "900000 399997")
    assert SANITIZED or megabytes < 400
