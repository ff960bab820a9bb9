"""A .py answer under each verb."""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest
import redis

from kit import HEADLESS, LABS, ROOT, streamlab, write
from pythons import RIGHT, each_python
from served import Served

LAB = LABS / "13-xclaim"
WRONG = (LAB / "mistakes/min-idle-5.py").read_text()
FEW = ("--schedules", 9)


def line_of(text, words):
    return 1 + text[:text.index(words)].count("\n")


@each_python
def test_a_failure_has_the_files_lines_and_replays(tmp_path, python):
    write(tmp_path / "13-xclaim.py", WRONG)
    more = {"cwd": tmp_path, "env": {"STREAMLAB_PYTHON": python}}
    told = streamlab("check", 13, status=1, **more).stdout
    assert re.search(rf"line {line_of(WRONG, 'r.xclaim')} +XCLAIM jobs mail \w+ 5 ", told)
    assert told == streamlab("check", 13, status=1, **more).stdout
    watch = shlex.split(re.findall(r"Watch it: streamlab view (.*)", told)[0])
    assert "was sent twice" in streamlab("run", *watch, status=1, **more).stdout
    if not HEADLESS:
        streamlab("view", *watch, "--export", "a.svg", **more)
        assert (tmp_path / "a.svg").stat().st_size > 10_000


def test_a_python_file_needs_a_lab():
    assert "Name the lab before it" in streamlab("run", LAB / "starter.py", status=2).stderr


def test_a_search_that_stops_early_gives_no_score():
    def score(path, *options):
        return json.loads(streamlab("check", 13, LAB / path, "--json", *options,
                                    status=1).stdout)["score"]
    assert score("mistakes/min-idle-5.py") is None and score("starter.py") == 0
    assert score("mistakes/min-idle-5.py", *FEW) > 0
    told = streamlab("check", 29, LABS / "29-backpressure/mistakes/nil-as-zero.py", status=1).stdout
    assert "not scored" in told and not re.search(r"(?m) \d+/\d+$", told)


def test_a_right_answer_gets_500_schedules():
    verdict = json.loads(streamlab("check", 13, LAB / "solutions/xpending-xclaim.py",
                                   "--json").stdout)
    assert verdict["passed"] and verdict["schedules"] >= 500


def test_a_python_workspace(tmp_path):
    course = shutil.copytree(LAB, tmp_path / "course/13-xclaim").parent
    work, env = tmp_path / "work", {"XDG_CACHE_HOME": str(tmp_path / "cache")}

    def table():
        return streamlab("check", *FEW, cwd=work, env=env, status=status).stdout
    streamlab("start", work, "--course", course, "--language", "python")
    streamlab("start", work)
    assert (work / "13-xclaim.py").read_text() == (LAB / "starter.py").read_text()
    assert not (work / "13-xclaim.lua").exists()
    assert "edit 13-xclaim.py" in streamlab(cwd=work, env=env).stdout

    write(work / "13-xclaim.py", "import settings\n" + RIGHT.replace("5000", "settings.IDLE"))
    write(work / "settings.py", "IDLE = 5000\n")
    streamlab("start", work, "--language", "lua")
    status = 0
    assert "1 of 1 labs passed" in table()
    write(work / "settings.py", "IDLE = 5\n")
    status = 1
    assert "0 of 1 labs passed" in table()
    assert "lua or python" in streamlab("start", work, "--language", "go", status=2).stderr


def test_pack_gives_the_python_starter_and_no_solution(tmp_path):
    streamlab("pack", "--lab", LAB, "--out", tmp_path / "pack")
    assert [path.name for path in (tmp_path / "pack").rglob("*.py")] == ["starter.py"]


def test_grading_a_class(tmp_path):
    students = tmp_path / "class"
    write(students / "right/13-xclaim.py", b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode())
    write(students / "right/13-xclaim.lua", (LAB / "starter.lua").read_text())
    write(students / "wrong/main.py.txt", WRONG)
    write(students / "untouched/13-xclaim.py", (LAB / "starter.py").read_text())
    write(students / "typo/13-xclaim.py", RIGHT.replace("while True:", "while True"))
    write(students / "pasted/13-xclaim.py", RIGHT.replace('"jobs"', "\u201cjobs\u201d"))
    with_module = "from shop.settings import IDLE\n" + RIGHT.replace("5000", "IDLE")
    write(students / "borrower/13-xclaim.py", with_module)
    with zipfile.ZipFile(students / "zipped.zip", "w") as upload:
        upload.writestr("lab/13-xclaim.py", with_module)
        upload.writestr("lab/shop/__init__.py", "")
        upload.writestr("lab/shop/settings.py", "IDLE = 5000\n")
    out = tmp_path / "out"
    streamlab("grade", students, "--lab", 13, "--out", out, *FEW, cwd=tmp_path)
    results = {path.parent.name: json.loads(path.read_text())
               for path in out.glob("students/*/result.json")}
    totals = {name: result["total"] for name, result in results.items()}
    assert 0 < totals.pop("wrong") < 10
    assert totals == {"right": 10, "zipped": 10, "untouched": 0, "typo": 0, "borrower": 0,
                      "pasted": None}
    assert "starter, untouched" in results["untouched"]["labs"][0]["note"]
    streamlab("check", 13, *FEW, cwd=out / "students/zipped")


def test_the_same_file_runs_over_a_real_socket_and_survives_a_kill(tmp_path):
    """REDIS_PORT names a real Redis of your own to use in the place of `streamlab serve`."""
    write(tmp_path / "streamlab_services.py", "import os, time\ndef send_mail(fields):\n"
          "    print(fields['to'], flush=True)\n"
          "    time.sleep(60 if os.environ['STREAMLAB_NAME'] == 'alice' else 0)\n")

    def start(name):
        return subprocess.Popen(
            [sys.executable, "-B", "w.py"], cwd=tmp_path, stdout=subprocess.PIPE, text=True,
            env={"PYTHONPATH": str(ROOT / "sim/python/module"), "STREAMLAB_NAME": name})
    with Served() as served:
        port = int(os.environ.get("REDIS_PORT", served.port))
        assert RIGHT.count("Redis(") == 1
        write(tmp_path / "w.py", RIGHT.replace("Redis(", f"Redis(port={port}, "))
        r = redis.Redis(port=port)
        r.xgroup_create("jobs", "mail", "$", mkstream=True)
        for name in ("ann", "ben"):
            r.xadd("jobs", {"to": name})
        with start("alice") as alice:
            first = alice.stdout.readline()
            alice.kill()
        with start("bob") as bob:
            sent = [bob.stdout.readline(), bob.stdout.readline()]
            while r.xpending("jobs", "mail")["pending"]:
                time.sleep(0.01)
            bob.kill()
    assert (first, sent) == ("ann\n", ["ben\n", "ann\n"])


@pytest.mark.parametrize("call", ["streamlab.send_mail", "lambda f: asyncio.run(send(f))"])
def test_the_real_module_stands_in(call):
    code = f"""
import asyncio, os, streamlab
from streamlab.aio import send_mail as send
assert not streamlab.stopping()
({call})({{b"to": b"ann"}})
os.kill(os.getpid(), {int(signal.SIGTERM)})
assert streamlab.stopping()
"""
    said = subprocess.check_output([sys.executable, "-B", "-c", code], env={
        "PYTHONPATH": str(ROOT / "sim/python/module"), "STREAMLAB_NAME": "bob"})
    assert json.loads(said) == {"worker": "bob", "call": "send_mail", "with": [{"to": "ann"}]}
