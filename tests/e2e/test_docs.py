"""The programs that the docs show do run."""
import re

from kit import LABS, ROOT, streamlab, write
from served import Served


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_lua_in_ten_minutes(tmp_path):
    [program] = blocks("students.md", "lua")
    lines = streamlab("run", write(tmp_path / "try.lua", program)).stdout.splitlines()
    assert lines[:2] == ["alice has 4 jobs", "3\t1\t3.5"] and lines[-1].endswith("\tann\t10")


def test_the_patterns_in_redis_py(capsys):
    with Served() as served:
        exec("".join(blocks("concepts.md", "python")).replace("6379", str(served.port)), {})
    assert capsys.readouterr().out == "saw 1001\n{'ann': '1'} 2\n"


def test_the_patterns_lose_nothing_silently(capsys):
    with Served() as served:
        names = {}
        exec("".join(blocks("concepts.md", "python")).replace("6379", str(served.port)), names)
        r = names["r"]

        def abandon_and_sweep(*deleted):
            ids = [p["message_id"] for p in r.xpending_range("jobs", "mail", "-", "+", 99)]
            if ids:
                r.xclaim("jobs", "mail", "bob", 0, ids, idle=60_000, justid=True)
            for entry_id in deleted:
                r.xdel("jobs", entry_id)
            names["sweep"]()

        poison, trimmed = r.xadd("jobs", {"no": "order"}), r.xadd("jobs", {"order": "3"})
        r.xadd("jobs", {"order": "1001", "to": "ann"})
        r.xreadgroup("mail", "bob", {"jobs": ">"})
        r.hset("mails", "ann", "not a number")
        abandon_and_sweep(trimmed)
        r.hset("mails", "ann", 1)
        for _ in range(5):
            abandon_and_sweep()
        assert f"lost {trimmed}\n" in capsys.readouterr().out
        assert [fields["source"] for _, fields in r.xrange("dead")] == [poison]
        assert r.hgetall("mails") == {"ann": "2"} and r.xpending("jobs", "mail")["pending"] == 0


def test_the_failure_in_the_readme(tmp_path):
    [story] = blocks("../README.md", "text")
    write(tmp_path / "13-xclaim.lua", (LABS / "13-xclaim/mistakes/min-idle-5.lua").read_text())
    assert story in streamlab("check", 13, status=1, cwd=tmp_path).stdout
