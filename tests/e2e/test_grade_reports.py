"""grade: what it writes, and that it can be defended."""
import html
import json
import re
import shlex
import shutil
import signal
import subprocess
import xml.etree.ElementTree as xml

import pytest

from classroom import FILE, LAB, MISTAKES, NOTHING, RIGHT, Graded, contents, folder
from kit import LABS, PROGRAM, streamlab, write

HOSTILE = "<script>alert(1)<\\script>\x1b[2J\uffff]]>"
CLASS = {
    f"copy/{FILE}": "--[[ mine ]]\n" + RIGHT.replace("\n", "  \n\n\t"),
    f"own/{FILE}": "local mine = 1\n" + RIGHT,
    f"typo/{FILE}": "if 1 != 2 then end",
    f"=1+1/{FILE}": f"error([=[{HOSTILE}]=] .. '\\0\\1\\255')",
    f"{HOSTILE}/notes.txt": "",
    **{f"mistake{i}/{FILE}": text for i, text in enumerate(MISTAKES)},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    top = tmp_path_factory.mktemp("class")
    return Graded(folder(top / "in", CLASS), top / "out", "--seed", 77)


def test_a_grade_is_what_check_says(graded):
    for student in "own", "typo", "mistake0":
        done = streamlab("check", LAB, FILE, "--json", "--seed", 77, "--schedules", 10,
                         cwd=graded.out / "students" / student, status=int(student != "own"))
        verdict, mark = json.loads(done.stdout), graded.mark(student)
        assert verdict.items() <= mark.items()
        assert [student, str(verdict["score"]), str(verdict["score"])] in graded.rows
    assert any(0 < it["total"] < it["max_total"] for it in graded.students.values())


def test_the_same_bytes_on_any_number_of_cores(graded, tmp_path):
    for jobs in 1, 7:
        again = Graded(graded.out.parent / "in", tmp_path / str(jobs), "--seed", 77, "--jobs", jobs)
        assert contents(again.out) == contents(graded.out)
    assert f"{streamlab('--version').stdout.strip()} with seed 77" in graded.index


def test_replay_commands_work_in_a_students_folder(graded):
    home = graded.out / "students/mistake0"
    page = html.unescape((home / "feedback.html").read_text())
    commands = re.findall("<kbd>(.*)</kbd>", page)
    assert commands
    for command in commands:
        words = shlex.split(command)
        assert words[:2] == ["streamlab", "view"]
        streamlab("run", *words[2:], cwd=home, status=1)
    rows = [row for check in graded.mark("mistake0")["checks"] for row in check.get("story", [])]
    assert rows and all(row in page for row in rows)


def test_replay_commands_for_a_private_lab_work_in_a_workspace(tmp_path):
    lab = shutil.copytree(LABS / LAB, tmp_path / "teacher/90-mine")
    shutil.copytree(lab.parent, tmp_path / "handed-out")
    streamlab("start", tmp_path / "in/ann", "--course", tmp_path / "handed-out")
    graded = Graded(tmp_path / "in", tmp_path / "out", labs=[lab])
    command = next(check["watch"] for check in graded.mark("ann")["checks"] if "watch" in check)
    shutil.rmtree(lab)
    assert "FAIL" in streamlab("run", *shlex.split(command)[2:], cwd=tmp_path / "in/ann",
                               status=1).stdout


def test_a_whole_course_of_every_kind_of_lab(tmp_path):
    streamlab("start", tmp_path / "in/idle")
    for solutions in LABS.glob("*/solutions"):
        solution = min(solutions.iterdir())
        write(tmp_path / "in/done" / (solutions.parent.name + solution.suffix),
              solution.read_bytes())
    graded = Graded(tmp_path / "in", tmp_path / "out", labs=[LABS])
    assert graded.rows[0][1:-1] == sorted(path.parent.name for path in LABS.glob("*/lab.lua"))
    for mark in graded.students["done"]["labs"]:
        assert mark["passed"], mark["lab"]
    flagged = {mark["lab"] for mark in graded.students["done"]["labs"] if "same_as" in mark}
    assert flagged >= {"01-log", "10-break-it", LAB} and "02-ids" not in flagged
    assert {(mark["state"], mark["passed"], "same_as" in mark)
            for mark in graded.students["idle"]["labs"]} == {("graded", False, False)}


def test_junit_counts_its_cases(graded):
    for student in graded.students.values():
        suites = xml.parse(graded.out / "students" / student["folder"] / "junit.xml").getroot()
        for count, tag in {"tests": "testcase", "failures": "failure", "errors": "error",
                           "skipped": "skipped"}.items():
            assert int(suites.get(count)) == len(suites.findall(f".//{tag}"))
        clean = suites.get("failures") == suites.get("errors") == "0"
        assert clean == student["labs"][0]["passed"]


def test_the_overview_ranks_failures_and_flags_copies(graded):
    checks = [check for it in graded.students.values() for check in it["labs"][0].get("checks", [])]
    failed = [check["name"] for check in checks if check["judged"] and not check["passed"]]
    counts = sorted((failed.count(name) for name in set(failed)), reverse=True)
    assert [int(n) for n in re.findall(r"<b>(\d+)</b> of \d+ failed", graded.index)] == counts
    bars = re.findall(r'<li><b class="\w+">(\d+)</b>', graded.index)
    assert sum(map(int, bars)) == len(CLASS) and bars[-1] == "2"
    assert [name for name in graded.students if "same_as" in graded.mark(name)] == ["copy"]
    assert graded.mark("copy")["same_as"] in graded.index


def test_names_and_messages_stay_text(graded):
    assert "'=1+1" in [row[0] for row in graded.rows] and "\x1b" not in graded.stdout
    assert "&lt;script&gt;" in graded.index
    for page in graded.out.rglob("*.html"):
        assert not re.search(r"<script|<link|src=|url\(|\x1b", page.read_text())


def test_a_runaway_harms_nobody_else(tmp_path):
    graded = Graded(folder(tmp_path / "in", {
        f"a/{FILE}": "while true do end",
        f"b/{FILE}": "local s = 'x' while true do s = s .. s end",
        f"c/{FILE}": "local function f() return 1 + f() end f()",
        f"d/{FILE}": "os.exit(0)",
        f"e/{FILE}": RIGHT}), tmp_path / "out")
    assert [row[-1] == "0" for row in graded.rows[1:]] == [True, True, True, True, False]


def test_a_broken_lab_leaves_blanks(tmp_path):
    lab = shutil.copytree(LABS / LAB, tmp_path / "90-mine")
    write(lab / "lab.lua", "this is not Lua")
    graded = Graded(folder(tmp_path / "in", {f"ann/{FILE}": RIGHT}), tmp_path / "out",
                    labs=(LAB, lab), status=3)
    assert graded.rows[1] == ["ann", str(graded.mark("ann")["max_score"]), "", ""]
    assert "lab.lua:1" in graded.index


def test_grading_again_replaces_only_its_own_files(tmp_path):
    top = folder(tmp_path / "in", {f"ann/{FILE}": NOTHING, f"bob/{FILE}": NOTHING})
    out = Graded(top, top / "out").out
    shutil.rmtree(top / "bob")
    write(top / "ann" / FILE, RIGHT)
    folder(out, {"grades.csv": "corrected by the teacher", "mine.txt": "mine"})
    graded = Graded(top, out)
    assert graded.outcomes() == {"ann": "passed"} and not (out / "students/bob").exists()
    assert "grades.csv.kept-1" in graded.stdout
    assert [path.read_text() for path in out.rglob("*.kept-*")] == ["corrected by the teacher"]
    assert (out / "mine.txt").read_text() == "mine"


def test_an_interruption_leaves_the_earlier_report(tmp_path):
    top = folder(tmp_path / "in", {f"a/{FILE}": "not Lua, so checked at once"})
    out = Graded(top, tmp_path / "out").out
    before = contents(out)
    write(top / "b" / FILE, RIGHT)
    with subprocess.Popen([PROGRAM, "grade", top, "--lab", LAB, "--out", out, "--jobs", "1",
                           "--schedules", "1000000"], stderr=subprocess.PIPE) as process:
        assert b"1/2" in process.stderr.readline()
        process.terminate()
        process.stderr.read()  # which ends only when its checkers have, too
    assert process.returncode == -signal.SIGTERM and contents(out) == before


def test_bad_usage(tmp_path):
    top = folder(tmp_path / "students", {f"ann/{FILE}": RIGHT})
    for options, cause in [(["--out", "out"], "--lab"),
                           (["--lab", "xclam", "--out", "out"], "xclaim"),
                           (["--lab", 13, "--out", "students/"], "a folder of its own"),
                           (["--lab", 13, "--out", "."], "a folder of its own"),
                           (["--lab", 13, "--out", f"students/ann/{FILE}/x"], "cannot write"),
                           (["--lab", 13, "--out", "out", "--seed", "x"], "whole number")]:
        assert cause in streamlab("grade", top, *options, cwd=tmp_path, status=2).stderr
    assert list(contents(tmp_path)) == [f"students/ann/{FILE}"]
