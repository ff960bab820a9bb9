"""What the tests of Python answers share: the Pythons to try, and a lab that only watches."""
import json
import os
import sys
import textwrap

import pytest

from kit import LABS, streamlab, write

# OTHER_PYTHON names a second one to test, such as one with a current redis-py.
PYTHONS = [sys.executable, *filter(None, [os.environ.get("OTHER_PYTHON")])]
each_python = pytest.mark.parametrize("python", PYTHONS)
RIGHT = (LABS / "13-xclaim/solutions/xpending-xclaim.py").read_text()

PRELUDE = "import redis, streamlab, sys, time; r = redis.Redis(decode_responses=True)\n"
LAB = """
return {
  title = "Watch a worker",
  setting = { jobs = 1 },
  story = { faults = { %s } },
  faults = { "crash before command restart 1s" },
  services = {
    echo = function(...) return ... end,
    work = function(ms) sim.work(ms) end,
    refuse = function() sim.fail("NO not today") end,
    picky = function() sim.reject("it takes nothing of the kind") end,
  },
  play = function()
    sim.spawn("alice", sim.student, "first", 2)
    sim.sleep(60000)
  end,
  outcome = function() return { "over" } end,
  checks = { { name = "any", title = "anything", progress = true, judge = function() end } },
}
"""


def make_lab(folder, faults=()):
    write(folder / "01-watch/lab.lua", LAB % ", ".join(map(json.dumps, faults)))
    write(folder / "01-watch/expected.txt", "over\n")
    return folder / "01-watch"


def play(folder, code, *options, verb="run", faults=(), python=PYTHONS[0], status=0, env=()):
    """Runs the code as alice, for a minute. Its first line is line 2 of the file."""
    write(folder / "work/w.py", PRELUDE + textwrap.dedent(code).lstrip("\n"))
    return streamlab(verb, make_lab(folder, faults), "w.py", *options, cwd=folder / "work",
                     status=status, env={"STREAMLAB_PYTHON": python, **dict(env)})


def printed(folder, code, **more):
    return play(folder, code, **more).stderr.splitlines()


def error_of(folder, code, status=1, **more):
    return play(folder, code, status=status, **more).stderr
