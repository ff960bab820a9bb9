"""Answers in the encodings that editors save, and the files that `start` writes."""
import json

import pytest

from kit import LABS, streamlab, write

ENCODINGS = [("gbk", "邮件 淺"), ("shift_jis", "表示する能"), ("cp1252", "café “x”"),
             ("utf-16", "邮件"), ("utf-16-be", "邮件")]


@pytest.mark.parametrize("encoding, words", ENCODINGS)
@pytest.mark.parametrize("lab", ["01-log", "02-ids", "10-break-it", "13-xclaim"])
def test_a_comment_in_any_encoding_changes_nothing(tmp_path, lab, encoding, words):
    solution = min((LABS / lab / "solutions").glob("*.[!p]*"))
    comment = "--" if solution.suffix == ".lua" else "#"
    text = "\ufeff" * (encoding == "utf-16-be") + f"{comment} {words}\n{solution.read_text()}"
    saved = write(tmp_path / solution.name, text.replace("\n", "\r\n").encode(encoding))
    assert json.loads(streamlab("check", lab, saved, "--json", "--schedules", 10).stdout)["passed"]


@pytest.mark.parametrize("verb, name", [("run", "a.redis"), ("run", "a.txt"), ("test", "a.redis")])
def test_a_command_that_is_not_utf8_is_refused(tmp_path, verb, name):
    saved = write(tmp_path / name, '> PING # 好\n> SET a "x #邮件"\n'.encode("gbk"))
    done = streamlab(verb, saved, status=2)
    assert f"{name}:2: this is not UTF-8" in done.stdout + done.stderr


def test_where_bytes_cannot_serve_the_cause_is_named(tmp_path):
    saved = write(tmp_path / "a.lua", 'print("表")'.encode("shift_jis"))
    done = streamlab("run", saved, status=1)
    assert "This file is not UTF-8" in done.stdout + done.stderr
    write(saved, "print(1)".encode("utf-16-le"))
    assert "no byte-order mark" in streamlab("run", saved, status=2).stderr


def test_start_refills_an_empty_file_and_goes_past_a_dangling_link(tmp_path):
    write(tmp_path / "13-xclaim.lua", "")
    (tmp_path / "12-crash.lua").symlink_to("gone")
    assert "12-crash.lua is a link to a file that does not" in streamlab("start", tmp_path).stdout
    assert (tmp_path / "13-xclaim.lua").read_text() == (LABS / "13-xclaim/starter.lua").read_text()
    assert (tmp_path / "12-crash.lua").is_symlink() and not (tmp_path / "gone").exists()
    assert (tmp_path / "24-reward-mail.lua").exists() and not list(tmp_path.glob(".*"))
