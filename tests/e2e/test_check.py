"""Verdicts: exploring, shrinking, replays, and the limits on a student's code."""
import json
import os
import re
import shutil

import pytest
from kit import LABS, RELEASED, streamlab, without_echo, write

LAB = LABS / "13-xclaim"
RIGHT = LAB / "solutions" / "xpending-xclaim.lua"
WRONG = LAB / "mistakes" / "min-idle-5.lua"


def verdict(file, *options, status, lab=13):
    return json.loads(streamlab("check", lab, file, "--json", *options, status=status).stdout)


def failed(result):
    return {c["name"]: c for c in result["checks"] if c["judged"] and not c["passed"]}


def test_a_right_answer_passes_and_says_what_was_covered():
    result = verdict(RIGHT, status=0)
    assert (result["lab"], result["score"], result["max_score"]) == ("13-xclaim", 10, 10)
    assert result["passed"] and result["schedules"] >= 500 and result["commands"] > 10000
    assert re.search(r" (\d+) of the \1 placements", result["coverage"])
    assert verdict(RIGHT, "--schedules", 40, status=0)["schedules"] == 40
    assert verdict(RIGHT, "--seed", 2, status=0)["commands"] != result["commands"]


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    if len(cores) == 1:
        pytest.skip("this machine has one core, so there is nothing to compare")
    yield lambda: os.sched_setaffinity(0, [min(cores)])
    os.sched_setaffinity(0, cores)


# Right but for one draw, which no scripted schedule makes.
RARELY = "if math.random(300) == 7 then %s end\n"


@pytest.mark.parametrize("start, check", [
    ("", None),
    (RARELY % 'redis.call("XCLAIM", "jobs", "mail", "x", 1, "1-1")', "min-idle"),
    (RARELY % 'error("rare")', "runs"),
    (RARELY % 'redis.call("PING")\nwhile true do end', "runs"),
])
def test_the_verdict_is_the_same_on_one_core_as_on_all(tmp_path, one_core, start, check):
    answer = write(tmp_path / "a.lua", start + RIGHT.read_text())
    on_all = verdict(answer, "--schedules", 901, status=1 if check else 0)
    one_core()
    assert verdict(answer, "--schedules", 901, status=1 if check else 0) == on_all
    assert list(failed(on_all)) == ([check] if check else [])
    assert on_all["schedules"] > 200
    assert not check or any("line 1 " in row for row in failed(on_all)[check]["story"])


def test_a_check_can_read_the_line_of_an_event_in_every_schedule(tmp_path):
    lab = shutil.copytree(RELEASED, tmp_path / "13-xclaim")
    rule = """{ name = "lines", title = "lines", judge = function()
      for _, event in ipairs(sim.commands("XACK")) do
        if event.line ~= 7 then return "line " .. event.line end
      end
    end },"""
    text = (lab / "lab.lua").read_text()
    write(lab / "lab.lua", text.replace("check.no_busy_polling {},", rule))
    assert verdict(RIGHT, lab=lab, status=0)["schedules"] >= 500
    moved = write(tmp_path / "a.lua", "\n" + RIGHT.read_text())
    assert failed(verdict(moved, lab=lab, status=1))["lines"]["message"] == "line 8"


def test_the_starter_fails_with_a_diff_and_earns_nothing():
    told = streamlab("check", "xclaim", LAB / "starter.lua", "--all", status=1).stdout
    assert re.search(r"- m03 .*: sent\n +\+ m03 .*: NOT sent", told) and "0 of 10 points" in told


def test_a_failure_is_a_short_story_with_lines_a_hint_and_a_command():
    check = failed(verdict(WRONG, status=1))["no-effect-twice"]
    assert re.fullmatch(r"m\d+ was sent twice\. \w+ claimed it after \d+ ms, .*", check["message"])
    assert 4 <= len(check["story"]) <= 15 and "sent again" in check["story"][-1]
    assert any("line 16" in row and "XCLAIM" in row for row in check["story"])
    assert "unit" in check["hint"] and check["watch"].endswith("--replay " + check["replay"])


def test_a_long_story_keeps_the_fault_and_the_takeover():
    mistake = LABS / "16-slow-worker" / "mistakes" / "acks-what-it-lost.lua"
    done = streamlab("check", 16, mistake, "--schedules", 1, "--json", status=1)
    story = failed(json.loads(done.stdout))["nothing-lost"]["story"]
    assert len(story) == 15 and any("is paused" in row for row in story)
    assert any("XREADGROUP" in row and "took" in row for row in story)


def test_a_story_includes_what_the_lab_narrates():
    mistake = LABS / "15-idempotent" / "mistakes" / "date-in-key.lua"
    done = streamlab("check", 15, mistake, "--schedules", 1, "--json", status=1)
    story = "\n".join(failed(json.loads(done.stdout))["no-effect-twice"]["story"])
    assert re.search("m01 sent\n.*Midnight passes.*m01 sent again", story, re.DOTALL)


def test_safety_points_are_partial_credit():
    assert 0 < verdict(WRONG, status=1)["score"] < 10


def test_a_busy_poller_fails_without_exploring_for_long(tmp_path):
    code = RIGHT.read_text().replace('"BLOCK", 1000', '"BLOCK", 1')
    result = verdict(write(tmp_path / "a.lua", code), status=1)
    assert list(failed(result)) == ["no-busy-polling"] and result["commands"] < 1_500_000


def test_shrinking_leaves_one_job_and_one_fault():
    token = failed(verdict(LAB / "starter.lua", status=1))["nothing-lost"]["replay"]
    rows = streamlab("run", 13, LAB / "starter.lua", "--replay", token, "--trace", status=1).stdout
    steps = rows[:rows.index("FAIL")]
    assert (steps.count(" XADD "), steps.count("crashes")) == (1, 1)


def test_a_replay_fails_again_and_passes_on_the_fix(tmp_path):
    check = failed(verdict(LAB / "mistakes" / "claims-once.lua", status=1))["nothing-lost"]
    replay = ("--replay", check["replay"])
    again = streamlab("run", 13, LAB / "mistakes" / "claims-once.lua", *replay, status=1)
    assert check["message"] in again.stdout
    assert "Every check holds" in streamlab("run", 13, RIGHT, *replay).stderr
    idle = streamlab("run", 13, write(tmp_path / "idle.lua", ""), *replay, status=1)
    assert "never fired: crash" in idle.stderr


def test_a_token_of_format_1_still_plays():
    token = "r1yPJaAQEAAQEBAwBzZW5kX21haWwAGFpv"
    done = streamlab("run", 13, LAB / "starter.lua", "--replay", token, status=1)
    assert done.stdout.startswith("m01 to user5406@example.com: NOT sent\n")


def test_a_damaged_or_foreign_token_is_refused(tmp_path):
    token = failed(verdict(WRONG, "--schedules", 1, status=1))["min-idle"]["replay"]
    for damaged in (token[:-1], token + "A", token[:5] + "x" + token[6:], "", "hello"):
        assert "damaged" in streamlab("run", 13, WRONG, "--replay", damaged, status=2).stderr
    other = shutil.copytree(LAB, tmp_path / "90-other")
    refusal = streamlab("run", other, WRONG, "--replay", token, status=2).stderr
    assert "another lab (13-xclaim)" in refusal
    newer = edited(tmp_path, "  hints = {", "  version = 2,\n  hints = {")
    assert "another version" in streamlab("run", newer, WRONG, "--replay", token, status=2).stderr


def test_the_story_goes_to_stdout_and_print_to_stderr(tmp_path):
    file = write(tmp_path / "a.lua", "print('hello', sim.name())\n" + RIGHT.read_text())
    done = streamlab("run", 13, file, "--seed", 9)
    assert done.stdout == (LAB / "expected.txt").read_text()
    assert sorted(done.stderr.splitlines()) == ["hello\talice", "hello\tbob", "hello\tcarol"]


def test_a_verdict_is_the_same_wherever_the_file_is(tmp_path):
    code = WRONG.read_text().replace("while true do", """while true do
        local naps = {}
        for ms = 1, 9 do naps[{}] = ms end
        sim.sleep(select(2, next(naps)) + math.random(20))""")
    results = []
    for folder in ("a", "a" * 150):
        write(tmp_path / folder / "x.lua", code)
        results.append(streamlab("check", 13, "x.lua", status=1, cwd=tmp_path / folder).stdout)
    assert results[0] == results[1]


@pytest.mark.parametrize("code, told", [
    ("while true do end", "endless loop"),
    ("while true do pcall(function() while true do end end) end", "endless loop"),
    ("local function f() xpcall(f, f) f() end f()", "endless loop|CPU time"),
    ("local t = {} while true do t[#t + 1] = ('x'):rep(9999) .. #t end", "out of memory"),
    ("while true do pcall(string.rep, 'x', 1 << 30) end", "out of memory"),
    ("local s = '' while true do s = s .. 'xxxxxxxx' end", "endless loop"),
    ("local big = ('x'):rep(1 << 20) while true do redis.call('RPUSH', 'l', big) end", "MiB of"),
    ("while true do print('flood') end", "too much output"),
    ("local function f() return 1 + f() end f()", "calls itself|out of memory"),
    ("print(('a'):rep(40):find(('a*'):rep(30) .. 'b'))", "pattern backtrack"),
    ("setmetatable({}, { __gc = function() end })", "__gc is not available"),
    ("io.open('/etc/passwd')", "no files"),
    ("load('return 1')", "not available"),
    ("redis.call('SIM', 'CRASH', 'bob')", "unknown command"),
    ("redis.call('FLUSHALL')", "NOPERM"),
    ("sim.crash('bob')", "no such function"),
    ("pcall(send_mail, 'm01')", "bad argument to send_mail"),
    ("send_mail { job = 'm01', to = print }", "cannot be passed"),
    ("local t = {} t.t = t send_mail(t)", "nest too deeply"),
])
def test_hostile_code_gets_a_verdict_with_its_line(tmp_path, code, told):
    result = verdict(write(tmp_path / "a.lua", "-- first\n" + code), status=1)
    message = failed(result)["runs"]["message"]
    assert result["score"] == 0 and "a.lua:2: " in message
    assert re.search(told, without_echo(message))
    assert all(check["replay"] for check in result["checks"] if not check["passed"])


@pytest.mark.parametrize("request_", [
    "redis.call('MULTI') for _ = 1, 9999 do redis.call('XRANGE', 's', '-', '+') end "
    "redis.call('EXEC')",
    "redis.call('XREAD', 'STREAMS', table.unpack(times('0', times('s', {}))))",
    "redis.call('XCLAIM', 's', 'g', 'c', 0, table.unpack(times('1-0', {})))",
])
def test_a_reply_cannot_multiply_without_end(tmp_path, request_):
    code = """
        local function times(word, t) for _ = 1, 9999 do t[#t + 1] = word end return t end
        redis.pcall('XADD', 's', '1-0', 'f', ('x'):rep(1 << 20))
        redis.pcall('XGROUP', 'CREATE', 's', 'g', 0)
        redis.call('XREADGROUP', 'GROUP', 'g', 'c', 'STREAMS', 's', '>')
    """ + request_
    result = verdict(write(tmp_path / "a.lua", code), status=1)
    assert "limit of 32 MiB" in failed(result)["runs"]["message"]


def test_actors_share_no_memory(tmp_path):
    code = "assert(not getmetatable('').mark) getmetatable('').mark = true\n" + RIGHT.read_text()
    assert verdict(write(tmp_path / "a.lua", code), "--schedules", 20, status=0)["passed"]


def test_a_student_who_breaks_the_lab_is_the_one_who_fails(tmp_path):
    result = verdict(write(tmp_path / "a.lua", "redis.call('SET', 'jobs', 1)"), status=1)
    assert "the lab cannot go on" in failed(result)["runs"]["message"]


def edited(tmp_path, old, new):
    lab = shutil.copytree(RELEASED, tmp_path / "edited" / LAB.name)
    code = (lab / "lab.lua").read_text()
    assert old in code
    write(lab / "lab.lua", code.replace(old, new, 1))
    return lab


@pytest.mark.parametrize("old, new, told", [
    ("most_faults = 2", "most_fault = 2", "did you mean 'most_faults'"),
    ("check.no_busy_polling {}", "check.no_busy_polling { pionts = 2 }", "option 'pionts'"),
    ("most_faults = 2", "most_faults = = 2", "unexpected symbol"),
    ("crash before|during|after action", "crash sometimes", "is not a fault"),
    ("crash before|during|after action", "crash after sendmail", "'sendmail' is neither"),
    ('ledger.produce("jobs", run)', 'ledger.produce("jobs", rnu)', "'rnu' is not declared"),
    ('ledger.produce("jobs", run)', 'ledger.produce("jobs", {})', "ledger.lua"),
    ("check.no_busy_polling {}",
     "{ name = 'x', title = 'x', judge = function() error('n' .. 'ope') end }", "nope"),
])
def test_an_error_in_a_lab_names_its_line_and_exits_3(tmp_path, old, new, told):
    lab = edited(tmp_path, old, new)
    lines = (lab / "lab.lua").read_text().splitlines()
    before = (RELEASED / "lab.lua").read_text().splitlines()
    [line] = [n for n, (was, text) in enumerate(zip(before, lines), 1) if was != text]
    error = streamlab("check", lab, RIGHT, status=3).stderr
    assert f"lab.lua:{line}: " in error and told in without_echo(error)


def test_a_rule_about_a_misspelt_stream_breaks_the_lab(tmp_path):
    lab = edited(tmp_path, 'pending_drained { stream = "jobs"', 'pending_drained { stream = "job"')
    assert "the stream 'job'" in streamlab("check", lab, RIGHT, status=3).stderr


@pytest.mark.parametrize("holds, breaks, told", [
    ("length_bounded { stream = 'jobs', most = 10 }", ("10", "9"), "length of jobs reached 10"),
    ("lag_bounded { stream = 'jobs', group = 'mail', most = 10 }", ("10", "2"), "reached 3"),
    ("done_by { what = 'sent', ms = 30000 }", ("30000", "5000"), "only after"),
    ("order_per_key { what = 'sent', by = 'job' }", ("job", "none"), "which was added first"),
    ("no_busy_polling { most = 300 }", ("300", "1"), "in one second"),
    ("largest_count { commands = { 'XREAD' }, most = 0 }", ("XREAD", "XREADGROUP"), "COUNT 1"),
])
def test_a_property_holds_or_fails_by_its_bound(tmp_path, holds, breaks, told):
    lab = edited(tmp_path / "a", "check.no_busy_polling {}", "check." + holds)
    assert verdict(RIGHT, "--schedules", 20, lab=lab, status=0)["passed"]
    lab = edited(tmp_path / "b", "check.no_busy_polling {}", "check." + holds.replace(*breaks))
    [check] = failed(verdict(RIGHT, "--schedules", 20, lab=lab, status=1)).values()
    assert told in check["message"]


@pytest.mark.parametrize("arguments, told", [
    (("check", "xclam"), "Did you mean 'xclaim'"),
    (("check", 13, "missing.lua"), "cannot read"),
    (("check", 13, "--seed", "x"), "whole number"),
    (("chekc",), "Did you mean 'check'"),
    (("run",), "Usage"),
])
def test_bad_usage_exits_2(arguments, told):
    assert told in streamlab(*arguments, status=2).stderr


@pytest.mark.parametrize("lab, mistake, row", [
    ("08-delivery", "skips-backlog", r"XGROUP CREATE jobs mail \$"),
    ("12-crash", "one-page", r"alice +line \d+ +XREADGROUP .* nil"),
    ("19-trim", "silent-loss", r"XREADGROUP .* again, with no body"),
])
def test_a_story_has_the_step_that_explains_the_loss(lab, mistake, row):
    file = LABS / lab / "mistakes" / f"{mistake}.lua"
    result = verdict(file, "--schedules", 1, status=1, lab=lab)
    assert any(re.search(row, told) for told in failed(result)["nothing-lost"]["story"])
