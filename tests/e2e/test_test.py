"""The verb test must fail what is wrong, and transcripts must survive being pasted."""
import shutil

import pytest

from kit import LABS, streamlab, write

CLEAN = '> MULTI\nOK\n> XADD s 1 名 "a b"\nQUEUED\n> EXEC\n1) "1-0"\n> XLEN s\n(integer) 1\n'


@pytest.mark.parametrize("saved", [
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("> ", "127.0.0.1:6379> ").replace("6379> E", "6379(TX)> E"),
    "".join("    " + line + " \n" for line in CLEAN.replace("> ", "redis> ").splitlines()),
    CLEAN.replace("s 1", "s\u00a01").replace("XLEN s", "XLEN\u3000s"),
])
def test_a_pasted_transcript_is_the_clean_one(saved):
    assert streamlab("run", "-", stdin=saved).stdout == CLEAN
    streamlab("test", "-", stdin=saved)


def test_what_run_prints_passes_test():
    typed = "b> XREAD BLOCK 0 STREAMS s $\n> XREAD BLOCK 0 STREAMS s $\na> XADD s 1 f 'x\x1b'\n"
    played = streamlab("run", "-", stdin=typed).stdout
    assert "\x1b" not in played and played.index("\n<\n") < played.index("\nb<\n")
    streamlab("test", "-", stdin=played)


def test_a_difference_is_shown_with_its_line_and_command(tmp_path):
    write(tmp_path / "a.redis", CLEAN.replace("(integer) 1", "# one?\n(integer) 2"))
    assert streamlab("test", "a.redis", cwd=tmp_path, status=1).stdout == (
        "FAIL  a.redis\na.redis:7: > XLEN s\n     9 - (integer) 2\n       + (integer) 1\n"
        "1 of 4 replies differ (- is recorded, + is the model's).\n\n0 passed, 1 failed\n")


def test_a_folder_gives_its_worst_status(tmp_path):
    write(tmp_path / "good.lua", "print(1)")
    write(tmp_path / "good.expected", "1")
    write(tmp_path / "unpaired.lua", "error()")
    write(tmp_path / "page.md", f"```redis\n{CLEAN}```\ntext\n```redis\n{CLEAN}```\n")
    assert streamlab("test", tmp_path).stdout.endswith("2 passed, 0 failed\n")
    write(tmp_path / "deep/wrong.lua", "print(2)")
    write(tmp_path / "deep/wrong.expected", "1")
    write(tmp_path / "page.md", "text\n```redis\n> PING\nPING\n```\n")
    shown = streamlab("test", tmp_path, status=1).stdout
    assert "1 - 1\n       + 2\n" in shown and "page.md:3: > PING" in shown
    write(tmp_path / "bad.redis", "bob> BLPOP l 0\nbob> PING")
    assert "bad.redis:2: bob is blocked" in streamlab("test", tmp_path, status=2).stderr


def test_nothing_to_test_is_no_pass(tmp_path):
    assert "nothing to test" in streamlab("test", tmp_path, status=2).stderr
    assert "a.expected" in streamlab("test", write(tmp_path / "a.lua", ""), status=2).stderr
    assert "No reply is recorded" in streamlab("test", "-", stdin="PING", status=1).stdout


SOLUTION = (LABS / "01-log/solutions/plain.redis").read_text()


@pytest.mark.parametrize("file, content, complaint", [
    ("starter.redis", SOLUTION, "The starter must fail"),
    ("solutions/plain.redis", "DEL draft", "A solution must pass"),
    ("mistakes/new.redis", "DEL draft", "starts with the comment 'fails: CHECK-NAME'"),
    ("mistakes/new.redis", "# fails: delete-key\nDEL draft", "It passes the check 'delete-key'"),
    ("mistakes/new.redis", "# fails: nonesuch", "no check named 'nonesuch'"),
    ("mistakes/new.redis", "# fails: range\n'", "The search ends before the check 'range'"),
    ("lab.lua", "return {title = '', kind = 'type', play = function() end, checks = {"
     "{name = 'free', title = '', judge = function() end}}}", "It must fail with 0 points"),
])
def test_a_lab_that_breaks_its_promises_fails(tmp_path, file, content, complaint):
    lab = shutil.copytree(LABS / "01-log", tmp_path / "lab")
    write(lab / file, content)
    assert complaint in streamlab("test", lab, status=1).stdout


def test_a_check_that_no_answer_fails_is_named(tmp_path):
    lab = shutil.copytree(LABS / "11-ack", tmp_path / "lab")
    (lab / "mistakes/block-in-seconds.lua").unlink()
    notes = [line for line in streamlab("test", lab).stdout.split("\n") if line.startswith("note")]
    assert len(notes) == 1 and "no answer fails the check 'no-busy-polling'" in notes[0]


def test_a_suffix_counts_in_any_case_as_it_does_for_run(tmp_path):
    write(tmp_path / "A.expected", "1\n")
    write(tmp_path / "B.REDIS", "> PING\nPONG\n")
    assert "1 passed" in streamlab("test", write(tmp_path / "A.LUA", "print(1)")).stdout
    assert "2 passed" in streamlab("test", tmp_path).stdout
