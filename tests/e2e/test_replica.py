"""The replica and maxmemory, in what a real Redis cannot record: labs, stories, syncs and sizes."""
import json
import re

import pytest

from kit import streamlab, write

LAB = """return {
  title = "t",
  setting = { jobs = 2, lag = 0 },
  story = {},
  ranges = { lag = { 0, LAG } },
  faults = { "failover before|after action", "hold-replica before command for 1ms..2s" },
  services = { confirm = function(job) sim.effect(job, job) end },
  play = function(run)
    sim.replica(run.lag)
    require("cast").start("alice")
    sim.sleep(20000)
  end,
  outcome = function() return { "done" } end,
  checks = { { name = "kept", title = "a confirmed job is kept", judge = function()
    local kept = {}
    for _, entry in ipairs(redis.entries(sim.peek("XRANGE", "jobs", "-", "+"))) do
      kept[entry.fields.job] = true
    end
    for _, effect in ipairs(sim.events("effect")) do
      if not kept[effect.job] then return effect.job .. " is gone", sim.events("lost")[1] end
    end
  end }, { name = "progress", title = "both are confirmed", progress = true,
    judge = function() return #sim.events("effect") < 2 and "they are not" end } },
}
"""
PRODUCER = """for _, job in ipairs { "m1", "m2" } do
  repeat
    local ok, is_safe = pcall(function()
      redis.call("XADD", "jobs", "IDMP", "shop", job, "*", "job", job)
      return IS_SAFE
    end)
  until ok and is_safe
  confirm(job)
end
"""
ANSWERS = {
    "no WAIT": "true",
    "reply ignored": 'redis.call("WAIT", 1, 500)',
    "new connection": 'redis.pcall("WAIT", 1, 500) == 1 or redis.call("WAIT", 1, 0) == 1',
    "right": 'redis.call("WAIT", 1, 500) == 1',
}


def lab_with(tmp_path, answer, most_lag):
    lab = tmp_path / "90-t"
    write(lab / "lab.lua", LAB.replace("LAG", str(most_lag)))
    write(lab / "expected.txt", "done\n")
    write(lab / "README.md", "# t\n")
    write(lab / "starter.lua", "error('not yet')")
    write(lab / "solutions" / "a.lua", PRODUCER.replace("IS_SAFE", ANSWERS[answer]))
    return lab, lab / "solutions" / "a.lua"


@pytest.mark.parametrize("most_lag", [0, 200])  # with none, it takes both faults together
@pytest.mark.parametrize("answer", ["no WAIT", "reply ignored", "new connection"])
def test_the_explorer_finds_a_lost_write_and_tells_of_it(tmp_path, answer, most_lag):
    lab, file = lab_with(tmp_path, answer, most_lag)
    story = streamlab("check", lab, file, status=1).stdout
    assert re.search(r"the replica takes over without the last .*: lost 17", story), story
    token = re.search(r"--replay (r2\S+)", story)[1]
    assert " is gone" in streamlab("run", lab, file, "--replay", token, status=1).stdout


def test_waiting_for_the_replica_passes(tmp_path):
    result = json.loads(streamlab("check", *lab_with(tmp_path, "right", 200), "--json").stdout)
    assert all(check["passed"] for check in result["checks"])


def rows(commands):
    """The time and the rest of each step."""
    text = "".join(f"{'sim' if line.startswith('SIM') else ''}> {line}\n"
                   for line in commands.split("; "))
    trace = streamlab("run", "-", "--trace", stdin=text).stdout
    return [" ".join(re.sub(r"line \d+", "", row).split()) for row in trace.splitlines()]


def test_a_failover_tells_each_kind_of_loss():
    assert rows("XADD s 1 a b; XADD s 2 a b; XADD s 3 a b; XADD s 4 a b; XGROUP CREATE s g 0; "
                "XREADGROUP GROUP g al COUNT 2 STREAMS s >; SIM REPLICA 1s; XADD s 5 a b; "
                "XACK s g 1; XCLAIM s g bo 0 2; XREADGROUP GROUP g al COUNT 1 STREAMS s >; "
                "XDEL s 4; SIM FAILOVER")[-1] == (
        "0.000 s the primary dies, and the replica takes over without the last 5 writes: lost 5-0; "
        "brought back 4-0; undid the delivery of 3-0; made 1-0 pending again; "
        "undid the change of owner of 2-0")


@pytest.mark.parametrize("policy, wait, last", [
    ("always", "1 0 0", "0.900 s WAITAOF 1 0 0 [1, 0]"),
    ("always", "1 1 0", "1.200 s WAITAOF 1 1 0 [1, 1]"),
    ("everysec", "1 0 0", "1.000 s WAITAOF 1 0 0 [1, 0]"),
    ("everysec", "0 1 0", "2.000 s WAITAOF 0 1 0 [1, 1]"),
    ("no", "1 1 40000", "40.901 s WAITAOF 1 1 40000 [0, 0]"),
])
def test_waitaof_ends_at_the_sync(policy, wait, last):
    assert rows(f"CONFIG SET appendonly yes appendfsync {policy}; SIM REPLICA 300ms; "
                f"SIM ADVANCE 900ms; SET k 1; WAITAOF {wait}; SIM ADVANCE 1m")[-2] == last


def test_what_waitaof_confirmed_survives_a_failover_and_a_power_cut():
    assert rows("CONFIG SET appendonly yes; SIM REPLICA 10ms; SET k 1; WAITAOF 1 1 0; "
                "SIM ADVANCE 1s; SIM FAILOVER; INCR k; SIM POWERCUT; GET k")[-1].endswith("GET k 1")


@pytest.mark.parametrize("delay, value", [("49ms", "1"), ("50ms", "nil")])
def test_a_replica_keeps_its_data_until_a_restarted_primary_replaces_it(delay, value):
    steps = rows(f"SET k 1; SIM REPLICA 50ms; SIM RESTART; WAIT 0 0; SIM ADVANCE {delay}; "
                 "SIM FAILOVER; GET k")
    assert steps[3].endswith("WAIT 0 0 0") and steps[-1].endswith(f"GET k {value}")


def test_role_and_info_show_how_far_behind_the_replica_is():
    text = "SIM REPLICA 0\nSET a 1\nSIM HOLD 5s\nSET a 2\nSIM ADVANCE 2s\nINFO replication\n"
    info = streamlab("run", "-", stdin=text).stdout
    assert "state=online,offset=27,lag=2," in info and "master_repl_offset:54" in info
    assert rows("SIM REPLICA 1s; SET a 1; ROLE")[-1].endswith("[master, 27, [[127.0.0.1, 0, 0]]]")


@pytest.mark.parametrize("command, problem", [
    ("SIM FAILOVER", "there is no replica"), ("SIM HOLD 1s", "there is no replica"),
    ("SIM REPLICA", "takes the replica's lag"), ("SIM REPLICA -1", "takes the replica's lag"),
    ("SIM HOLD 0", "takes one duration"), ("CONFIG SET maxmemory-policy allkeys-lru", "evicts no"),
])
def test_a_mistake_is_explained(command, problem):
    assert problem in streamlab("run", "-", stdin=command + "\n").stdout


MEMORY = """
local function used() return tonumber(redis.call("INFO", "memory"):match("used_memory:(%d+)")) end
redis.call("CONFIG", "SET", "stream-node-max-entries", 3)
"""


def test_a_full_server_takes_entries_again_once_some_are_trimmed(tmp_path):
    script = write(tmp_path / "full.lua", MEMORY + """
redis.call("CONFIG", "SET", "maxmemory", "5kb")
local before
repeat before = used() until not pcall(redis.call, "XADD", "s", "*", "a", "b")
print(before > 5120, before < 5120 + 200)
redis.call("XTRIM", "s", "MAXLEN", 1)
print((pcall(redis.call, "XADD", "s", "*", "a", "b")))
""")
    assert streamlab("run", script).stdout.split() == ["true", "true", "true"]


def test_the_running_count_of_memory_equals_that_of_a_fresh_copy(tmp_path):
    script = write(tmp_path / "count.lua", MEMORY + """
local commands = { "XADD K N a b", "XADD K * a b", "XADD K * a b", "XADD K MAXLEN ~ 7 * a b",
  "XDEL K N", "XSETID K N", "XTRIM K MAXLEN 0", "XGROUP CREATE K g 0", "XACK K g N",
  "XREADGROUP GROUP g cN STREAMS K >", "XGROUP DELCONSUMER K g cN", "RENAME K K", "DEL K",
  "SET K N PX 5", "RPUSH K N", "LMOVE K K LEFT LEFT", "HSET K N N" }
for _ = 1, 60 do
  redis.call("CONFIG", "SET", "maxmemory", "1gb")
  for _ = 1, 100 do
    local words = {}
    for word in commands[math.random(#commands)]:gmatch("%S+") do
      words[#words + 1] = word == "K" and "k" .. math.random(3)
        or word:gsub("^(c?)N$", "%1" .. math.random(9))
    end
    redis.pcall(table.unpack(words))
    sim.sleep(math.random(0, 1))
  end
  sim.sleep(10)
  local counted = used()
  redis.call("CONFIG", "SET", "maxmemory", 0)
  redis.call("SAVE")
  redis.call("SIM", "RESTART")
  assert(counted == used(), counted .. " is not " .. used())
end
print("same")
""")
    assert streamlab("run", script).stdout == "same\n"


@pytest.mark.parametrize("fault, rows", [
    ("failover at 50ms", ["line 6   gets a connection error: XLEN is not sent"]),
    ("lose-request alice during XLEN", ["line 6   loses the connection: the request XLEN is lost"]),
])
def test_a_command_that_finds_its_connection_gone_is_one_step(tmp_path, fault, rows):
    write(tmp_path / "s.lua", f"""sim.replica(0)
      sim.fault("{fault}")
      sim.spawn("alice", function()
        redis.call("PING")
        sim.sleep(100)
        assert(not pcall(redis.call, "XLEN", "s"))
        redis.call("PING")
      end)
      sim.sleep(1000)""")
    trace = streamlab("run", tmp_path / "s.lua", "--trace").stdout
    assert re.findall(r"line \d+ .*XLEN.*", trace) == rows
