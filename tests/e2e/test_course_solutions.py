"""The course's solutions hold beyond what their labs try."""
import json
import os
import subprocess
import sys

import pytest
from kit import LABS, ROOT, streamlab, write
from served import Served

CAPSTONE = LABS / "24-reward-mail" / "solutions"

# Ten rewards are waiting, and the first kills whoever tries to send it.
KILLER_LAB = """
local ledger = require "ledger"
local dead = require "dead"
local policy = { stream = "rewards:dead", what = "sent" }
local send = ledger.keyed_service("sent", 30, 100)
return {
  title = "A reward that kills its worker",
  hints = { "a", "b", "c" },
  setting = { jobs = 10 },
  story = {},
  services = { send_reward = function(fields, key)
    if fields.job == "m01" then
      sim.fault("crash " .. sim.name() .. " during send_reward restart 500ms")
    end
    return send(fields, key)
  end },
  play = function(run)
    for _ = 1, run.jobs do ledger.add("rewards") end
    require("cast").start_all { "alice", "bob" }
    sim.sleep(120000)
  end,
  outcome = function()
    return ledger.outcome(function(job) return dead.fate(policy, job) end)
  end,
  checks = { dead.nothing_lost(policy, { hint = "a" }) },
}
"""


@pytest.mark.parametrize("solution", sorted(CAPSTONE.glob("*.*")), ids=lambda path: path.name)
def test_a_reward_that_kills_its_worker_takes_no_other_with_it(tmp_path, solution):
    write(tmp_path / "lab" / "lab.lua", KILLER_LAB)
    lines = streamlab("run", tmp_path / "lab", solution).stdout.splitlines()
    fates = [line.split(": ")[1] for line in lines if "@example.com: " in line]
    assert fates == ["in rewards:dead"] + ["sent"] * 9


def test_the_python_worker_loses_nothing_silently_outside_a_lab():
    with Served() as served:
        r = served.redis
        r.xgroup_create("rewards", "mail", "0", mkstream=True)
        poison = r.xadd("rewards", {"job": "poison"})
        trimmed = r.xadd("rewards", {"job": "trimmed"})
        abandoned = r.xadd("rewards", {"job": "abandoned"})
        r.xreadgroup("mail", "bob", {"rewards": ">"})
        r.xclaim("rewards", "mail", "bob", 0, [trimmed, abandoned], idle=60_000, justid=True)
        r.xclaim("rewards", "mail", "bob", 0, [poison], idle=60_000, retrycount=5, justid=True)
        r.xdel("rewards", trimmed)
        malformed = r.xadd("rewards", {b"\xff": b"neither UTF-8 nor a job"})
        r.xadd("rewards", {"job": "new"})

        env = {**os.environ, "PYTHONPATH": str(ROOT / "sim/python/module"),
               "REDIS_URL": f"redis://127.0.0.1:{served.port}", "STREAMLAB_NAME": "alice"}
        with subprocess.Popen([sys.executable, "-B", CAPSTONE / "sweeper.py"], env=env,
                              stdout=subprocess.PIPE) as worker:
            try:
                keys = {json.loads(worker.stdout.readline())["with"][1] for _ in range(2)}
            finally:
                worker.terminate()
        assert worker.returncode == 0 and keys == {"abandoned", "new"}
        assert [fields["source"] for _, fields in r.xrange("rewards:dead")] == [poison, trimmed]
        pending = r.xpending_range("rewards", "mail", "-", "+", 10)
        assert [each["message_id"] for each in pending] == [malformed]
