"""The Gradescope bundle, in Gradescope's layout. The program under test takes the place of the one
that setup.sh would build."""
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from classroom import LAB, MISTAKES, RIGHT, folder
from kit import LABS, PROGRAM, ROOT, write


def bundle(*arguments):
    return subprocess.run([sys.executable, ROOT / "scripts/gradescope/bundle.py", *arguments],
                          capture_output=True, encoding="utf-8")


@pytest.fixture
def autograder(tmp_path):
    private = shutil.copytree(LABS / LAB, tmp_path / "90-mine")
    done = bundle("13", private, "--seed", "5", "--visibility", "after_due_date",
                  "--out", tmp_path / "a.zip")
    assert done.returncode == 0, done.stderr
    shutil.rmtree(private)
    top = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "setup.sh" in archive.namelist()
        archive.extractall(top / "source")
    (top / "source/streamlab/build").mkdir()
    shutil.copy(PROGRAM, top / "source/streamlab/build/streamlab")
    shutil.copy(top / "source/run_autograder", top)
    return top


def results(top, files, status=0):
    folder(top / "submission", files)
    assert subprocess.run([sys.executable, top / "run_autograder"], cwd="/").returncode == status
    return json.loads((top / "results/results.json").read_text())


def test_each_check_is_a_test(autograder):
    got = results(autograder, {f"work/{LAB}.lua": RIGHT, "other/90-mine.lua": MISTAKES[0]})
    assert got["score"] == sum(test["score"] for test in got["tests"])
    failed = [test for test in got["tests"] if test["status"] == "failed"]
    assert failed and all(test["name"].startswith("90-mine: ") for test in failed)
    assert any("streamlab view 90-mine 90-mine.lua --replay" in test["output"] for test in failed)
    assert {test["visibility"] for test in got["tests"]} == {"after_due_date"}


def test_a_missing_file_is_shown_at_once(autograder):
    got = results(autograder, {f"{LAB}.lua": RIGHT})
    assert got["score"] == 10 and got["tests"][-1]["visibility"] == "visible"
    assert "90-mine.lua is missing" in got["tests"][-1]["output"]


def test_an_answer_that_cannot_be_read_gives_no_score(autograder):
    got = results(autograder, {f"{LAB}.lua": RIGHT, "90-mine.pdf": ""})
    assert "score" not in got and "tests" not in got and "90-mine.pdf" in got["output"]


def test_a_broken_lab_gives_no_score(autograder):
    write(autograder / "source/labs/1/90-mine/lab.lua", "not Lua")
    got = results(autograder, {f"{LAB}.lua": RIGHT}, status=3)
    assert "score" not in got and "lab.lua:1" in got["output"]


def test_a_wrong_lab_or_an_existing_zip_is_refused(tmp_path):
    assert bundle("xclam", "--out", tmp_path / "a.zip").returncode == 2
    assert not (tmp_path / "a.zip").exists()
    assert bundle("13", "--out", write(tmp_path / "a.zip", "mine")).returncode == 2
    assert (tmp_path / "a.zip").read_text() == "mine"
