"""What the verbs say around their results: help, advice, and output that cannot be written."""
import subprocess

import pytest
from kit import LABS, PROGRAM, streamlab, write

STARTER = (LABS / "13-xclaim/starter.lua").read_text()


def test_an_answer_run_as_a_script_is_pointed_to_its_lab(tmp_path):
    for name, is_answer in ("13-xclaim.lua", True), ("mine.lua", False):
        write(tmp_path / name, STARTER)
        told = streamlab("run", name, status=1, cwd=tmp_path).stderr
        assert told.endswith("in its lab: streamlab run 13-xclaim\n") == is_answer


def test_a_break_lab_advises_once_for_all_its_sections():
    assert streamlab("run", 10).stderr.count("Not right yet") == 1


def test_why_looks_in_every_section():
    done = streamlab("run", 10, "--why", "7-7", status=2)
    assert "[repeat]" in done.stdout and "No entry has the ID 7-7" in done.stderr


def test_a_life_is_set_apart_from_the_trace():
    told = streamlab("run", "-", "--trace", "--why", "1-0", stdin="XADD s 1 a b\nPING\n").stdout
    trace, life = told.split("\nThe life of 1-0:\n")
    assert "PING" in trace and "added 1-0" in life and "PING" not in life


def test_a_command_for_a_piped_answer_reads_the_pipe_again():
    assert "streamlab view 13 - --replay" in streamlab("check", 13, "-", stdin=STARTER,
                                                       status=1).stdout


def test_help_takes_a_verb():
    assert streamlab("help", "run").stdout == streamlab("run", "--help").stdout
    assert "Did you mean 'run'" in streamlab("help", "rum", status=2).stderr


@pytest.mark.parametrize("arguments", [
    ["--version"], ["--help"], ["hint", "13"], ["run", "--help"], ["view", "-h"], ["help", "check"],
    ["grade", "--help-all"]])
def test_output_that_cannot_be_written_is_an_error(arguments):
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"could not be written" in done.stderr


def test_check_says_when_it_falls_back_on_the_starter(tmp_path):
    assert "checks the starter" in streamlab("check", 13, status=1, cwd=tmp_path).stderr
    write(tmp_path / "13-xclaim.lua", STARTER)
    assert streamlab("check", 13, status=1, cwd=tmp_path).stderr == ""


def test_one_command_is_counted_in_the_singular():
    told = streamlab("check", 13, "-", "--all", stdin="=", status=1).stdout
    assert "1 schedule, 1 command." in told


def test_a_teacher_sees_how_the_story_changed_and_records_it_again(tmp_path):
    streamlab("new", tmp_path)
    write(tmp_path / "lab.lua", (tmp_path / "lab.lua").read_text().replace("jobs = 4", "jobs = 5"))
    assert "+ m05 " in streamlab("test", tmp_path, status=1).stdout
    expected = write(tmp_path / "expected.txt", "")  # as the shell's > leaves it
    done = streamlab("run", tmp_path, tmp_path / "solutions/history-first.lua")
    assert done.stderr == ""
    write(expected, done.stdout)
    streamlab("test", tmp_path)
