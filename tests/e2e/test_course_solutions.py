"""The course's solutions hold beyond what their labs try."""
import pytest
from kit import LABS, streamlab, write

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


@pytest.mark.parametrize("solution", sorted((LABS / "24-reward-mail" / "solutions").glob("*.lua")),
                         ids=lambda path: path.stem)
def test_a_reward_that_kills_its_worker_takes_no_other_with_it(tmp_path, solution):
    write(tmp_path / "lab" / "lab.lua", KILLER_LAB)
    lines = streamlab("run", tmp_path / "lab", solution).stdout.splitlines()
    fates = [line.split(": ")[1] for line in lines if "@example.com: " in line]
    assert fates == ["in rewards:dead"] + ["sent"] * 9
