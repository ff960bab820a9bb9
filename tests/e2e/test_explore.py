"""What a lab declares is all tried, nothing beyond it is, and points follow from a whole search."""
import json
import re
import shutil

import pytest

from kit import LABS, RELEASED, streamlab, write

WORKER = """
while true do
  local ok, reply = pcall(redis.call, "XREADGROUP", "GROUP", "g", sim.name(),
    "COUNT", 1, "CLAIM", 2000, "BLOCK", 1000, "STREAMS", "jobs", ">")
  redis.pcall("PING")
  redis.pcall("ECHO", "x")
  for _, entry in ipairs(ok and redis.entries(reply) or {}) do
    if pcall(mail, entry.fields) then redis.pcall("XACK", "jobs", "g", entry.id) end
  end
end
"""

LAB = """local cast = require "cast"
local ledger = require "ledger"

local function struck(kind)
  local found = {}
  for _, setback in ipairs(sim.setbacks()) do
    if setback.fault == kind then found[#found + 1] = setback.ends - setback.time end
  end
  return found
end

local function longest_row()
  local row, longest = 0, 0
  for _, event in ipairs(sim.events("fault", "effect")) do
    row = event.fault == "fail" and row + 1 or event.kind == "effect" and 0 or row
    longest = math.max(longest, row)
  end
  return longest
end

local function came_between(first, second)
  local last
  for _, event in ipairs(sim.events("command")) do
    if event.actor == "alice" and event.command == second and last == "added" then return true end
    last = event.command == "XADD" and last == first and "added" or event.command
  end
end

return {
  title = "t",
  setting = { jobs = 3, gap = { 0, 900 }, backlog = 2 },
  story = {},
  ranges = {
    jobs = { 1, 9 },
    backlog = { 1, 70 },
    gap = { 0, 4000, each = true },
    colour = { one_of = { "red", { 1, 2 } } },
  },
  faults = {
    { "crash after action restart 200ms..1500ms", "pause before command for 10ms..3s", most = 2 },
    { "fail during mail", in_a_row = 5, most = 12 },
    "cue before command: lab",
  },
  most_faults = 4,
  services = { mail = ledger.service("sent", 10, 20) },
  play = function(run)
    redis.call("XGROUP", "CREATE", "jobs", "g", "$", "MKSTREAM")
    cast.start("alice")
    ledger.produce("jobs", run)
    cast.finish { goal = function() return ledger.all("sent") end, deadline = 60000 }
  end,
  outcome = function() return { "done" } end,
  --MORE
  checks = {
    { name = "progress", title = "p", progress = true,
      judge = function() return not ledger.all("sent") and "unsent" end },
    { name = "never", title = "n", judge = function(run) return (CONDITION) and "it did" end },
  },
}
"""
HANDOUT = """# t

## How it is judged

There are 1 to 9 jobs, up to 4 s apart, and a backlog of 70. Up to 2 times, `worker-7` is down for
0.2 to 1.5 s or paused for 3 s. Up to 12 mails fail, 5 in a row.

## Think about it

What about 99?
"""


def lab_where(tmp_path, condition, more=""):
    lab = tmp_path / "90-t"
    write(lab / "lab.lua", LAB.replace("CONDITION", condition).replace("--MORE", more))
    write(lab / "expected.txt", "done\n")
    write(lab / "README.md", HANDOUT)
    write(lab / "starter.lua", "error('not yet')")
    write(lab / "solutions" / "a.lua", WORKER)
    return lab


def verdict(lab, answer, *options, status):
    result = json.loads(streamlab("check", lab, answer, "--json", *options, status=status).stdout)
    return result, {check["name"]: check for check in result["checks"]}


@pytest.mark.parametrize("condition", [
    "run.backlog == 70", "run.backlog == 1", "run.backlog > 20 and run.backlog < 60",
    "run.jobs == 9 and #struck('crash') > 0", "run.gap[1] == 4000", "run.gap[3]",
    "type(run.colour) == 'table' and run.colour[2] == 2",
    "struck('crash')[1] == 200", "struck('crash')[2] == 1500", "#struck('pause') == 2",
    "struck('pause')[1] and struck('pause')[1] > 10 and struck('pause')[1] < 3000",
    "longest_row() == 5", "#struck('fail') > 5",
    "#struck('crash') == 1 and #struck('pause') == 1 and #struck('fail') > 0",
    "came_between('PING', 'ECHO')",
])
def test_all_that_is_declared_is_reached_and_replays(tmp_path, condition):
    lab = lab_where(tmp_path, condition)
    answer = lab / "solutions" / "a.lua"
    token = verdict(lab, answer, status=1)[1]["never"]["replay"]
    assert "it did" in streamlab("run", lab, answer, "--replay", token, status=1).stdout


def test_nothing_beyond_the_declaration_is_tried(tmp_path):
    lab = lab_where(tmp_path, """run.jobs > 9 or run.backlog < 1 or run.backlog > 70
        or run.gap[2] > 4000 or longest_row() > 5 or #struck('fail') > 12
        or #struck('crash') + #struck('pause') > 2
        or math.max(0, table.unpack(struck('crash'))) > 1500
        or math.min(200, table.unpack(struck('crash'))) < 200
        or math.max(0, table.unpack(struck('pause'))) > 3000""")
    result, _ = verdict(lab, lab / "solutions" / "a.lua", "--schedules", 6000, status=0)
    assert result["schedules"] == 6000


def test_a_drawn_size_shrinks_to_about_the_least_that_fails(tmp_path):
    lab = lab_where(tmp_path, "run.backlog > 40")
    write(lab / "lab.lua", (lab / "lab.lua").read_text().replace('"it did"', "run.backlog .. ''"))
    _, checks = verdict(lab, lab / "solutions" / "a.lua", status=1)
    assert 41 <= int(checks["never"]["message"]) <= 44


def test_a_run_that_the_lab_calls_unfair_is_not_judged(tmp_path):
    rule = "is_fair = function(run) return run.backlog < 70 end,"
    lab = lab_where(tmp_path, "run.backlog == 70", rule)
    assert verdict(lab, lab / "solutions" / "a.lua", "--schedules", 200, status=0)[0]["passed"]


@pytest.mark.parametrize("file, old, new, told", [
    ("README.md", "backlog of 70", "backlog of 80", "says '80'"),
    ("README.md", "for 3 s", "for 3 minutes", "says '3 minutes'"),
    ("README.md", ", 5 in a row", "", "5 for 'in_a_row'"),
    ("lab.lua", "200ms..1500ms", "200ms..2s", "2000 for 'crash'"),
    ("lab.lua", "--MORE", "figures = { deadline = 60000 },", "60000 for 'deadline'"),
])
def test_the_handout_and_the_declaration_cannot_drift(tmp_path, file, old, new, told):
    lab = lab_where(tmp_path, "false", "--MORE")
    assert "ok    %s/README.md (its figures)" % lab in streamlab("test", lab).stdout
    write(lab / file, (lab / file).read_text().replace(old, new))
    assert told in streamlab("test", lab, status=1).stdout


@pytest.mark.parametrize("old, new, told", [
    ('name = "never", title = "n"', 'name = "never"', "'title' must be a string"),
    ('{ name = "never", title = "n"', '{\n      name = "never"', "'title' must be a string"),
    ('{ name = "progress", title = "p",', '{ name = "progress",', "'title' must be a string"),
    ('name = "never"', 'name = "progress" ', "two checks are named"),
    ("backlog = { 1, 70 }", "backlog = { 70, 1 }", "the lower one first"),
    ("each = true", "eahc = true", "did you mean 'each'"),
    ("cue before command: lab", "cue before command", "is not a fault"),
    ("10ms..3s", "3s..10ms", "lower end first"),
    ("in_a_row = 5", "in_a_row = 0", "whole number from 1"),
    ("outcome = function", "outcom = function", "did you mean 'outcome'"),
    ("jobs = 3,", "jobs = 'three',", "'jobs' must be a number"),
])
def test_an_error_in_the_declaration_is_at_its_own_line(tmp_path, old, new, told):
    lab = lab_where(tmp_path, "false")
    code = (lab / "lab.lua").read_text()
    write(lab / "lab.lua", f"-- {old!r} {new!r}\n" + code.replace(old, new))
    line = code[:code.index(old)].count("\n") + 2
    error = streamlab("check", lab, lab / "starter.lua", status=3).stderr
    assert f"lab.lua:{line}: " in error and told in error


def test_a_check_that_was_cut_short_earns_nothing(tmp_path):
    wrong = (RELEASED / "mistakes" / "min-idle-5.lua").read_text()
    assert verdict(RELEASED, write(tmp_path / "a.lua", wrong), status=1)[0]["score"] > 0
    busy = write(tmp_path / "b.lua", re.sub(r'"BLOCK", \d+', '"BLOCK", 1', wrong))
    result, checks = verdict(RELEASED, busy, status=1)
    assert result["score"] == 0 and result["schedules"] < 100
    assert checks["no-busy-polling"]["judged"] and not checks["own-work"]["judged"]


@pytest.mark.parametrize("lab", sorted(path.parent for path in LABS.glob("*/starter.lua")),
                         ids=lambda lab: lab.name)
def test_a_starter_with_a_comment_added_earns_nothing(tmp_path, lab):
    answer = write(tmp_path / "a.lua", "-- mine\n" + (lab / "starter.lua").read_text())
    assert verdict(lab, answer, "--schedules", 100, status=1)[0]["score"] == 0


def test_points_begin_with_a_check_that_the_starter_fails(tmp_path):
    lab = lab_where(tmp_path, "#sim.commands('PING') > 0")
    write(lab / "starter.lua", WORKER)
    told = streamlab("check", lab, lab / "solutions" / "a.lua", status=1).stdout
    assert "0 of 4 points" in told and "that the starter fails" in told
    write(lab / "starter.lua", "error('not yet')")
    assert "3 of 4 points" in streamlab("check", lab, lab / "solutions" / "a.lua", status=1).stdout


def test_without_solutions_an_answer_that_trips_the_lab_is_still_the_one_blamed(tmp_path):
    lab = shutil.copytree(RELEASED, tmp_path / RELEASED.name)
    shutil.rmtree(lab / "solutions")
    answer = write(tmp_path / "a.lua", "redis.call('SET', 'jobs', 'x')")
    assert "the lab cannot go on" in streamlab("check", lab, answer, status=1).stdout


@pytest.mark.parametrize("name", ['"worker:1"', "worker:1"])
def test_a_fault_can_name_an_actor_with_a_colon(tmp_path, name):
    script = write(tmp_path / "a.lua", f"""
        sim.spawn("worker:1", function() redis.call("PING") redis.call("PING") sim.sleep(10) end)
        sim.fault('do {name} after PING: SET a:b c')
        sim.fault('crash {name} after PING 2')
        sim.sleep(100)
        print(sim.state("worker:1"), redis.call("GET", "a:b"))""")
    assert streamlab("run", script).stdout == "crashed\tc\n"


def test_many_faults_each_strike_at_their_own_action(tmp_path):
    script = write(tmp_path / "a.lua", """
        sim.spawn("bob", function() for _ = 1, 30000 do redis.call("PING") end end)
        for i = 9000, 1, -1 do sim.fault("do bob after PING " .. 3 * i .. ": INCR n") end
        sim.fault("do bob before PING 7 times 50: INCR m")
        sim.sleep(1)
        print(redis.call("GET", "n"), redis.call("GET", "m"))""")
    assert streamlab("run", script).stdout == "9000\t50\n"


@pytest.mark.parametrize("lab, answer, is_undone", [
    ("12-crash", "mistakes/block-in-seconds.lua", False),
    ("13-xclaim", "mistakes/claims-once.lua", True)])
def test_work_is_called_undone_only_if_it_was_found_so(lab, answer, is_undone):
    told = streamlab("check", LABS / lab, LABS / lab / answer, "--all", status=1).stdout
    assert "0 of " in told and ("once the work gets done" in told) == is_undone
