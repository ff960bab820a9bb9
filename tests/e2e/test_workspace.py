"""The student's loop and the teacher's: start, the overview, show, hint, check, --watch and new."""
import json
import os
import re
import shutil
import subprocess

import pytest

from kit import LABS, PROGRAM, streamlab, write

NAMES = sorted(lab.parent.name for lab in LABS.glob("*/lab.lua"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def work(tmp_path):
    streamlab("start", tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def private(tmp_path):
    """A workspace on a course of two labs, whose numbers the built-in course has too."""
    streamlab("new", "class/labs/03-ship", cwd=tmp_path)
    shutil.copytree(LABS / "01-log", tmp_path / "class/labs/01-first")
    streamlab("start", "class/work", "--course", "class/labs", cwd=tmp_path)
    return tmp_path / "class/work"


def solve(answer, lab):
    shutil.copyfile(sorted(lab.glob("solutions/*.[!p]*"))[0], answer)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def row(folder, name):
    return next(line for line in streamlab(cwd=folder).stdout.splitlines() if name in line)


def test_start_gives_a_handout_and_the_starter_of_each_lab(work):
    expected = {}
    for name in NAMES:
        [starter] = (LABS / name).glob("starter.[!p]*")
        expected[name + ".md"] = (LABS / name / "README.md").read_bytes()
        expected[name + starter.suffix] = starter.read_bytes()
    assert files(work) == expected


def test_starting_again_adds_what_is_missing_and_changes_nothing(work):
    write(work / "13-xclaim.lua", "-- mine")
    write(work / "01-log.md", "my notes")
    before = files(work)
    (work / "07-groups.redis").unlink()
    assert "no file" in row(work, "07-groups")
    assert "Added 1 file," in streamlab("start", ".", cwd=work).stdout
    assert files(work) == before


@pytest.mark.parametrize("language, name", [
    ("lua", "13-xclaim.lua"), ("python", "13-xclaim.py"), ("lua", "01-log.redis"),
    ("lua", "02-ids.redis"), ("lua", "10-break-it.faults")])
def test_a_starter_with_other_comments_is_not_begun_and_is_never_replaced(tmp_path, language, name):
    work, lab = tmp_path / "in/ann", name.split(".")[0]
    streamlab("start", work, "--language", language)
    untouched = row(work, lab)
    older = re.sub(r"(?m)^( *(?:--|#) )(?!seed).*", r"\1it's my own note\n",
                   (work / name).read_text())
    assert older != (work / name).read_text()
    (work / name).write_text(older.replace("    ", "  "))
    before = files(work)
    assert row(work, lab) == untouched
    for reader in "en", "zh_CN":
        streamlab("start", work, "--language", language, env={"STREAMLAB_LANG": reader})
    assert files(work) == before
    streamlab("grade", work.parent, "--lab", lab, "--out", tmp_path / "out")
    assert "starter, untouched" in (tmp_path / "out/notes.csv").read_text()


def test_a_python_statement_moved_to_another_block_is_work(tmp_path):
    streamlab("start", tmp_path, "--language", "python")
    answer = tmp_path / "13-xclaim.py"
    moved = re.sub(r"(?m)^    ( *r\.xack)", r"\1", answer.read_text())
    assert moved != answer.read_text()
    answer.write_text(moved)
    assert "FAIL" in row(tmp_path, "13-xclaim")


def test_progress_follows_the_files_into_a_copy(work, tmp_path):
    assert f"0 of {len(NAMES)} labs passed.\nNext: 01-log" in streamlab(cwd=work).stdout
    solve(work / "01-log.redis", LABS / "01-log")
    solve(work / "13-xclaim.lua", LABS / "13-xclaim")
    write(work / "07-groups.redis", "XGROUP DESTROY orders legacy")
    write(work / "10-break-it.faults", b"\xff\xff")
    before, shown = files(work), streamlab(cwd=work).stdout
    assert f"2 of {len(NAMES)} labs passed.\nNext: 02-ids" in shown
    assert row(work, "07-groups").endswith("FAIL 1/6")
    assert row(work, "10-break-it").endswith("unreadable")
    assert streamlab(cwd=shutil.copytree(work, tmp_path / "copy")).stdout == shown
    assert files(work) == before


def test_a_remembered_verdict_ends_with_an_edit_of_the_answer_or_the_lab(private):
    lab = private.parent / "labs/03-ship"
    solve(private / "03-ship.lua", lab)
    assert row(private, "03-ship").endswith("passed")
    write(private / "03-ship.lua", "")
    assert "FAIL 0/" in row(private, "03-ship")
    solve(private / "03-ship.lua", lab)
    assert row(private, "03-ship").endswith("passed")
    write(lab / "expected.txt", "something else\n")
    assert "FAIL" in row(private, "03-ship")


def test_outside_a_workspace_it_says_how_to_make_one(tmp_path):
    assert "streamlab start DIR" in streamlab(cwd=tmp_path).stdout
    assert "not a workspace" in streamlab("check", cwd=tmp_path, status=2).stderr


def test_check_alone_passes_only_when_every_lab_does(private):
    labs = private.parent / "labs"
    solve(private / "01-first.redis", labs / "01-first")
    assert "1 of 2 labs passed" in streamlab("check", cwd=private, status=1).stdout
    shutil.copyfile(labs / "03-ship/mistakes/only-new.lua", private / "03-ship.lua")
    assert "was not shipped" in streamlab("check", cwd=private, status=1).stdout
    verdicts = json.loads(streamlab("check", "--json", cwd=private, status=1).stdout)
    assert [(v["lab"], v["passed"]) for v in verdicts] == [("01-first", True), ("03-ship", False)]
    solve(private / "03-ship.lua", labs / "03-ship")
    assert "the whole course" in streamlab("check", cwd=private).stdout
    write(labs / "03-ship/lab.lua", "\nreturn nonsense(")
    assert "lab.lua:2:" in streamlab("check", cwd=private, status=3).stderr


def test_show_and_hint(work):
    handout = (LABS / "13-xclaim/README.md").read_text()
    assert streamlab("show", "xclaim").stdout == handout
    assert streamlab("show", "13-xclaim.md", cwd=work).stdout == handout
    assert streamlab("hint", "1").stdout.endswith("For more: streamlab hint 01 2\n")
    assert streamlab("hint", "1", "3").stdout.startswith("Hint 3 of 3:\nXADD log *")
    assert "from 1 to 3" in streamlab("hint", "1", "4", status=2).stderr
    assert "Did you mean 'xclaim'" in streamlab("show", "xclam", status=2).stderr


def test_an_answers_file_name_stands_for_its_lab(work):
    solve(work / "10-break-it.faults", LABS / "10-break-it")
    streamlab("check", "10-break-it.faults", cwd=work)
    assert "sent again" in streamlab("run", "10-break-it.faults", cwd=work).stdout
    streamlab("check", "10-break-it.faults", status=2)


def test_a_private_course_is_found_from_a_copy_and_after_a_move(private, tmp_path):
    assert sorted(files(private)) == ["01-first.md", "01-first.redis", "03-ship.lua", "03-ship.md",
                                      "streamlab.course"]
    alone = shutil.copytree(private, tmp_path / "alone")
    assert "streamlab view 03 03-ship.lua" in streamlab("check", "3", cwd=alone, status=1).stdout
    assert "XCLAIM" in streamlab("show", "13", cwd=alone).stdout

    (tmp_path / "class").rename(tmp_path / "moved")
    assert "# 03-ship" in streamlab("show", "3", cwd=tmp_path / "moved/work").stdout
    assert "--course FOLDER" in streamlab("show", "3", cwd=alone, status=2).stderr
    streamlab("start", ".", "--course", "../moved/labs", cwd=alone)
    assert "# 03-ship" in streamlab("show", "3", cwd=alone).stdout


def test_start_refuses_what_it_cannot_do(work, private):
    labs = private.parent / "labs"
    assert "another course" in streamlab("start", work, "--course", labs, status=2).stderr
    assert "has no labs" in streamlab("start", work, "--course", work, status=2).stderr
    assert "cannot make it a folder" in streamlab("start", work / "01-log.md", status=2).stderr


def test_new_makes_a_lab_that_passes_its_test_and_overwrites_nothing(private):
    lab = private.parent / "labs/03-ship"
    assert streamlab("test", lab).stdout.endswith("(printing expected.txt)\n14 passed, 0 failed\n")
    assert "has files in it" in streamlab("new", lab, status=2).stderr


def test_watch_checks_each_save_and_moves_on(private):
    labs = private.parent / "labs"
    with subprocess.Popen(["timeout", "600", PROGRAM, "check", "--watch"], cwd=private, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        def shown():
            text = ""
            while "Waiting for a save" not in text and (line := process.stdout.readline()):
                text += line
            return text

        def save(name, content):
            os.replace(write(private / "swap", content), private / name)
            return shown()

        try:
            assert "Next: 01-first" in shown()
            assert "1 of 5 points" in save("01-first.redis", "DEL draft")
            assert "not UTF-8" in save("01-first.redis", b"\xff")
            passed = save("01-first.redis", (labs / "01-first/solutions/plain.redis").read_text())
            assert "PASS  01-first" in passed and "Next: 03-ship" in passed
            solution = (labs / "03-ship/solutions/history-first.lua").read_text()
            assert "the whole course" in save("03-ship.lua", solution)
            assert process.wait() == 0
        finally:
            process.terminate()
