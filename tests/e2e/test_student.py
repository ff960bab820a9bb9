"""What a student leans on: one failure on one screen, the keys of --watch, the console on a lab,
and the solution after a pass."""
import fcntl
import json
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import termios

import pytest
from kit import LABS, PROGRAM, RELEASED, streamlab, write

COURSE = sorted(path for path in LABS.iterdir() if path.name[0].isdigit())
PLAIN = LABS / "01-log/solutions/plain.redis"
ENDLESS = """while true do
  for _, e in ipairs(redis.entries(redis.call("XRANGE", "jobs", "-", "+", "COUNT", 10))) do
    export(e.fields)
  end
end"""


def failures(told):
    return [line for line in re.findall(r"(?m)^FAIL  .*", told) if not line.endswith(" points")]


def test_one_failure_is_shown_and_the_rest_are_a_flag_away(tmp_path):
    answer = write(tmp_path / "a.lua", ENDLESS)
    told = streamlab("check", 3, answer, status=1).stdout
    [heading] = failures(told)
    assert "no entry comes twice" in heading and "The outcome differs" not in told
    checks = json.loads(streamlab("check", 3, answer, "--json", status=1).stdout)["checks"]
    count = sum(check["judged"] and not check["passed"] for check in checks)
    assert f"{count - 1} more checks fail" in told
    assert len(failures(streamlab("check", 3, answer, "--all", status=1).stdout)) == count > 2


@pytest.mark.parametrize("lab", COURSE, ids=lambda lab: lab.name)
def test_a_failure_fits_a_screen(lab):
    [starter] = [path for path in lab.glob("starter.*") if path.suffix != ".py"]
    told = streamlab("check", lab, starter, "--schedules", 1, "--all", status=1).stdout
    assert not re.search(r"(?m)^  (ok|--) .* 0/\d+$", told)
    mistake = min((lab / "mistakes").glob("*" + starter.suffix))
    told = streamlab("check", lab, mistake, status=1).stdout
    assert len(told.splitlines()) <= 23 and len(failures(told)) == 1


def test_a_long_diff_is_cut_to_the_screen(tmp_path):
    lab = shutil.copytree(RELEASED, tmp_path / RELEASED.name)
    write(lab / "expected.txt", "".join(f"line {n}\n" for n in range(30)))
    right = LABS / "13-xclaim/solutions/xpending-xclaim.lua"
    told = streamlab("check", lab, right, "--schedules", 1, status=1).stdout
    assert len(told.splitlines()) == 23 and "more lines ..." in told


def test_a_failure_fits_a_terminal_on_which_its_rows_wrap():
    master, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run([PROGRAM, "check", "13", "mistakes/min-idle-5.lua", "--schedules", "1"],
                   cwd=LABS / "13-xclaim", stdout=terminal, timeout=120)
    assert select.select([master], [], [], 120)[0]
    told = re.sub(r"\033.*?m", "", os.read(master, 1 << 16).decode())
    os.close(master)
    os.close(terminal)
    assert sum(max(1, -(-len(line) // 80)) for line in told.splitlines()) <= 23
    assert "XCLAIM" in told and "more line" not in told and "Add --all" in told


def test_a_check_that_holds_without_earning_shows_no_points():
    told = streamlab("check", RELEASED, RELEASED / "starter.lua", "--all", "--schedules", 1,
                     status=1).stdout
    assert "0 of 10 points" in told and not re.search(r"\d/\d+\n", told)


def test_the_keys_of_watch(tmp_path):
    streamlab("start", tmp_path)
    master, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    process = subprocess.Popen([PROGRAM, "check", "1", "--watch"], cwd=tmp_path, stdin=terminal,
                               stdout=terminal, stderr=terminal)

    def shown(key=""):
        os.write(master, key.encode())
        text = b""
        while b"q quit" not in text:
            assert select.select([master], [], [], 120)[0], text
            text += os.read(master, 4096)
        return text.decode()

    try:
        assert "more checks fail" in shown()
        assert "Hint 1 of" in shown("h") and "Hint 2 of" in shown("h")
        assert "draft is still there" in shown("a")
        assert "once your answer passes" in shown("s")
        os.replace(write(tmp_path / "swap", PLAIN.read_text()), tmp_path / "01-log.redis")
        assert "streamlab solution 01" in shown()
        assert "Why it works" in shown("s")
        assert "Next: 02-ids" in shown("n") and "Hint 1 of" in shown("h")
        assert "Next: 03-paging" in shown("n")
        os.write(master, b"q")
        assert process.wait(120) == 0 and termios.tcgetattr(terminal) == before
    finally:
        process.kill()
        os.close(master)
        os.close(terminal)


def test_the_console_starts_with_the_data_of_a_lab_and_undo_returns_to_it():
    told = streamlab("console", 1, stdin="DEL log\nXLEN log\nundo 2\nXLEN log\n").stdout
    assert "# Keys: draft log\n" in told
    assert "XLEN log\n(integer) 0\n" in told and told.endswith("XLEN log\n(integer) 6\n")


@pytest.mark.parametrize("lab", COURSE, ids=lambda lab: lab.name)
def test_the_console_opens_every_lab_and_nothing_moves_by_itself(lab):
    told = streamlab("console", lab, stdin="KEYS *\nalice> SIM ADVANCE 10m\nKEYS *\n").stdout
    first, second = told.split("alice> SIM ADVANCE 10m\nOK\n")
    assert first.endswith(second) and lab.name in first


def test_the_console_opens_any_step_of_a_replay():
    token = "r1yPJaAQEAAQEBAwBzZW5kX21haWwAGFpv"
    replay = ("console", RELEASED, RELEASED / "starter.lua", "--replay", token)
    typed = "XPENDING jobs mail - + 9\nSIM ADVANCE 1h\nXLEN jobs\n"
    at_failure = streamlab(*replay, stdin=typed + "bob> XAUTOCLAIM jobs mail bob 5000 0\n").stdout
    assert '"carol"' in at_failure and at_failure.count('"m01"') == 1
    early = streamlab(*replay, "--step", 3, stdin=typed).stdout
    assert "after step 3 of" in early and "(empty array)" in early
    assert early.endswith("XLEN jobs\n(integer) 0\n")
    assert "from 1 to" in streamlab(*replay, "--step", 10**6, status=2).stderr
    assert "damaged" in streamlab(*replay[:-1], "r1x", status=2).stderr
    assert "Name the lab" in streamlab("console", "--replay", token, status=2).stderr


def test_the_console_gives_away_no_reply_of_a_packed_worksheet(tmp_path):
    streamlab("pack", "--lab", 2, "--out", tmp_path / "a")
    lab = tmp_path / "a/02-ids"
    assert "no steps" in streamlab("console", lab, "--step", 2, status=2).stderr
    assert "does not show" in streamlab("console", lab / "starter.redis", status=2).stderr


def test_the_solution_comes_only_after_a_pass(tmp_path):
    refused = streamlab("solution", 1, write(tmp_path / "a.redis", "DEL draft"), status=1)
    assert refused.stdout == "" and "streamlab check 01" in refused.stderr
    assert PLAIN.read_text() in streamlab("solution", 1, PLAIN).stdout


@pytest.mark.parametrize("suffix", [".lua", ".py"])
def test_the_model_answer_is_in_the_language_of_yours(suffix):
    answer = LABS / "13-xclaim/solutions" / f"xpending-xclaim{suffix}"
    assert answer.read_text() in streamlab("solution", 13, answer).stdout


@pytest.mark.parametrize("lab", COURSE, ids=lambda lab: lab.name)
def test_every_lab_has_a_whole_page_that_names_real_files(lab):
    page = (lab / "SOLUTION.md").read_text()
    assert {"Why it works", "Other ways", "Think about it"} <= set(re.findall(r"## (.*)", page))
    named = set(re.findall(r"([\w-]+)\.(?:lua|redis|faults)\b", page))
    assert named == {path.stem for path in (lab / "solutions").iterdir()}
    [model] = re.findall(r"\]\((solutions/.*)\)", page)
    assert (lab / model).with_suffix(".py").exists() == (lab / "starter.py").exists()


def test_a_page_must_name_an_answer_that_exists(tmp_path):
    lab = shutil.copytree(LABS / "01-log", tmp_path / "01-log")
    write(lab / "SOLUTION.md", "# Just words\n")
    assert "names no model answer" in streamlab("test", lab, status=3).stderr
    write(lab / "SOLUTION.md", "[it](solutions/gone.redis)\n")
    assert "gone.redis: cannot read" in streamlab("solution", lab, PLAIN, status=3).stderr


def test_a_pack_has_the_solution_only_if_the_teacher_says_so(tmp_path):
    streamlab("pack", "--lab", 1, "--out", tmp_path / "a")
    assert not [path for path in (tmp_path / "a").rglob("*") if "solution" in path.name.lower()]
    refusal = streamlab("solution", tmp_path / "a/01-log", PLAIN, status=2).stderr
    assert "teacher's edition" in refusal
    streamlab("pack", "--lab", 1, "--out", tmp_path / "b", "--solutions")
    assert PLAIN.read_text() in streamlab("solution", tmp_path / "b/01-log", PLAIN).stdout
