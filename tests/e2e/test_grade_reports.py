"""grade: what it writes, and that it can be defended."""
import html
import json
import re
import shlex
import shutil
import signal
import subprocess
import xml.etree.ElementTree as xml
import zipfile

import pytest

from classroom import FILE, LAB, MISTAKES, NOTHING, RIGHT, STARTER, Graded, contents, folder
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
        solution = min(solutions.glob("*.[!p]*"))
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
            assert int(suites[0].get(count)) == len(suites.findall(f".//{tag}"))
            # Jenkins's schema has no "skipped" on the outermost element.
            assert suites.get(count) == (None if count == "skipped" else suites[0].get(count))
        clean = suites.get("failures") == suites.get("errors") == "0"
        assert clean == student["labs"][0]["passed"]


def test_the_overview_ranks_failures_and_flags_copies(graded):
    checks = [check for it in graded.students.values() for check in it["labs"][0].get("checks", [])]
    failed = [check["name"] for check in checks if check["judged"] and not check["passed"]]
    counts = sorted((failed.count(name) for name in set(failed)), reverse=True)
    assert [int(n) for n in re.findall(r"(\d+) of \d+ failed", graded.index)] == counts
    bars = re.findall(r'<li><b class="\w+">(\d+)</b>', graded.index)
    assert sum(map(int, bars)) == len(CLASS) - 1 and bars[-1] == "2"
    assert [name for name in graded.students if "same_as" in graded.mark(name)] == ["copy"]
    assert graded.mark("copy")["same_as"] in graded.index
    assert graded.index.count("The outcome differs") == graded.index.count('class="diff"') == 1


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
    write(top / "ann" / FILE, RIGHT)
    mine = {"mine.txt": "mine", "students/ann/more/remark.txt": "good"}
    folder(out, {"grades.csv": "corrected by the teacher", **mine})
    graded = Graded(top, out)
    assert graded.outcomes() == {"ann": "passed", "bob": "failed"}
    assert "grades.csv.kept-1" in graded.stdout
    assert [path.read_text() for path in out.rglob("*.kept-*")] == ["corrected by the teacher"]
    assert {name: (out / name).read_text() for name in mine} == mine


def test_a_regrade_or_a_late_download_gives_the_report_of_the_whole(tmp_path):
    roster = write(tmp_path / "roster.csv", "Student,ID,Lab 13 (9)\nAnn,1,\nBo,2,\nCy,3,\n")
    first = {f"ann_1_5_{FILE}": NOTHING, f"bo_2_6_{FILE}": MISTAKES[0]}
    late = {f"cy_LATE_3_7_{FILE}": RIGHT}
    out = Graded(folder(tmp_path / "first", first), tmp_path / "out", "--roster", roster,
                 "--seed", 9).out
    Graded(folder(tmp_path / "late", late), out)
    Graded(write(tmp_path / FILE, RIGHT), out, "--student", "Ann")
    whole = Graded(folder(tmp_path / "whole", {**first, **late, f"ann_1_5_{FILE}": RIGHT}),
                   tmp_path / "at-once", "--roster", roster, "--seed", 9)
    updated, at_once = contents(out), contents(whole.out)
    assert {name for name in updated | at_once if updated.get(name) != at_once.get(name)} == {
        "index.html", ".streamlab-report"}
    assert "Kept 2 students" in (out / "index.html").read_text()

    for options, cause in [(["--lab", 13, "--seed", 2], "made with seed 9"),
                           (["--lab", 13, "--schedules", 5], "made with seed 9"),
                           (["--lab", 14], "a report on other labs")]:
        done = streamlab("grade", tmp_path / FILE, "--student", "bo", "--out", out, *options,
                         status=2)
        assert cause in done.stderr and contents(out) == updated
    slip = Graded(write(tmp_path / "12-crash.lua", NOTHING), out, "--student", "ann")
    assert slip.scores()["ann"] == "10" and "The earlier grade of ann stays" in slip.stdout
    shutil.rmtree(out / "students/bo")
    assert Graded(tmp_path / "late", out).scores() == {"ann": "10", "cy": "10"}
    assert not (out / "similarity" / LAB / "bo").exists()


def test_each_labs_download_can_be_added_to_one_report(tmp_path):
    twelve = min((LABS / "12-crash/solutions").glob("*.lua")).read_text()
    out = Graded(folder(tmp_path / "12", {"ann_1_5_12-crash.lua": twelve, "bo_2_6_12.lua": twelve}),
                 tmp_path / "out", labs=[12]).out
    top = folder(tmp_path / "13", {f"ann_1_7_{FILE}": NOTHING, f"cy_3_8_{FILE}": RIGHT})
    assert Graded(top, out, labs=(12, 13)).scores() == {"ann": "10,0", "bo": "10,", "cy": ",10"}
    again = Graded(write(tmp_path / "main.lua", RIGHT), out, "--student", "1")
    assert again.scores() == {"ann": "10,10", "bo": "10,", "cy": ",10"}


def test_feedback_goes_back_in_bulk_and_files_lie_by_lab(tmp_path):
    for platform, prefixes in {
            "canvas": ["张伟_LATE_1_5_", "bo_2_6_"],
            "moodle": ["Ann A_7_assignsubmission_file/", "Default group_assignsubmission_file_"]
    }.items():
        files = {prefixes[0] + FILE: RIGHT, prefixes[1] + FILE: STARTER}
        graded = Graded(folder(tmp_path / platform, files), tmp_path / f"{platform}-out")
        with zipfile.ZipFile(graded.out / f"feedback-{platform}.zip") as upload:
            assert {name: upload.read(name) for name in upload.namelist()} == {
                it["download"]["prefix"] + "feedback.html":
                (graded.out / "students" / it["folder"] / "feedback.html").read_bytes()
                for it in graded.students.values()}
            assert sorted(upload.namelist()) == sorted(p + "feedback.html" for p in prefixes)
    assert contents(graded.out / "similarity") == {f"{LAB}/Ann-A/{FILE}": RIGHT.encode()}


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
                           (["--lab", 13, "--out", "students/ann"], "a folder of its own"),
                           (["--lab", 13, "--out", "out", "--replace"], "give --roster too"),
                           (["--lab", 13, "--out", "out", "--encoding", "x"], "such as GBK"),
                           (["--lab", 13, "--out", "."], "a folder of its own"),
                           (["--lab", 13, "--out", f"students/ann/{FILE}/x"], "cannot write"),
                           (["--lab", 13, "--out", "out", "--seed", "x"], "whole number")]:
        assert cause in streamlab("grade", top, *options, cwd=tmp_path, status=2).stderr
    assert list(contents(tmp_path)) == [f"students/ann/{FILE}"]
