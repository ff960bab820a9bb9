"""streamlab pack: what the students' edition holds, and what no verb shows there."""
import json
import re
import shutil

import pytest

from kit import HEADLESS, LABS, streamlab, write

QUIZ = '''
return {
  title = "A quiz", kind = "predict", hints = { "a nudge", "the answer is SECRETHINT" },
  problem = function()
    return ([[
> SET n %d
> INCRBY n 1111
? sum SECRETWHY
> XRANGE none - +
? none SECRETWHY
]]):format(7654000 + sim.draw("n", 1, 100, 800))
  end,
  checks = { { name = "sum", title = "the sum" }, { name = "none", title = "the range" } },
}
'''
SECRETS = re.compile(r"7655\d\d\d|SECRET|empty array")
HIDDEN = ('return { { name = "SECRETNAME", rush = require("secret_sizes").jobs,\n'
          '           faults = { "crash during ship 2 restart 500ms" } } }\n')


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*")
                  if not path.is_dir())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture
def lab(tmp_path):
    streamlab("new", tmp_path / "own/25-ship")
    return tmp_path / "own/25-ship"


def pack(tmp_path, *labs, status=0):
    return streamlab("pack", "--lab", *labs, "--out", "course", cwd=tmp_path, status=status)


def start(tmp_path, *options):
    streamlab("start", "work", "--course", "course", *options, cwd=tmp_path)
    return tmp_path / "work"


def test_every_kind_of_lab_can_be_done_from_a_pack(tmp_path, lab):
    pack(tmp_path, 1, "ids", "--lab", "10-break-it", 8, lab.parent)
    work = start(tmp_path)
    for folder in [*(next(LABS.glob(f"{n}-*")) for n in ("01", "02", "08", "10")), lab]:
        solution = sorted(folder.glob("solutions/*.[!p]*"))[0]
        streamlab("check", folder.name, cwd=work, status=1)
        shutil.copy(solution, work / (folder.name + solution.suffix))
    streamlab("check", cwd=work)
    assert "FAIL" not in streamlab("test", "course", cwd=tmp_path).stdout
    assert not [name for name in files(tmp_path / "course") if name.count("/") > 1]


def test_it_holds_what_the_lab_uses_and_nothing_else(tmp_path, lab):
    solution = next(lab.glob("solutions/*.lua"))
    for stray in ["lab.lua~", "lab.lua.bak", "notes.md", "answer.lua", "old/a.lua", ".git/config"]:
        write(lab / stray, solution.read_text())
    (lab / "best.lua").symlink_to(solution)
    (lab / "more").symlink_to(lab / "solutions")
    write(lab / "hidden.lua", HIDDEN)
    write(lab / "secret_sizes.lua", "return { jobs = 77 }")
    (lab / "shared.lua").symlink_to(write(tmp_path / "elsewhere.lua", "return {}"))
    write(lab / "part2.lua", "-- started by a name that is put together")
    write(lab / "rare.lua", "return 1")
    edit(lab / "lab.lua", "play = function(run)", '''play = function(run)
    require "shared" -- not require "answer", nor "best.lua"
    sim.spawn("other", "part" .. 2 .. ".lua")
    if run.seed == 123456789 then require("rare") end''')
    assert "answer.lua, best.lua, hidden.lua" in pack(tmp_path, lab).stdout
    copy = tmp_path / "course/25-ship"
    assert files(copy) == ["README.md", "expected.txt", "lab.lua", "part2.lua", "rare.lua",
                           "shared.lua", "starter.lua", "starter.py", "streamlab.pack"]
    assert not any(path.is_symlink() for path in copy.iterdir())


@pytest.mark.parametrize("spoil, cause", [
    (lambda lab: shutil.copy(next(lab.glob("solutions/*.lua")), lab / "starter.lua"), "same text"),
    (lambda lab: write(lab / "starter.lua", next(lab.glob("solutions/*.lua")).read_text() + "--"),
     "starter of"),
    (lambda lab: (write(lab / "hidden.lua", "return {}"),
                  edit(lab / "lab.lua", "local cast", 'require "hidden"\nlocal cast')),
     "give away"),
    (lambda lab: (lab / "README.md").unlink(), "README.md"),
    (lambda lab: (lab / "expected.txt").unlink(), "expected.txt"),
])
def test_a_lab_that_cannot_be_packed_leaves_nothing(tmp_path, lab, spoil, cause):
    spoil(lab)
    assert cause in pack(tmp_path, 1, lab, status=2 if "." not in cause else 3).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["own"]


def test_it_overwrites_nothing(tmp_path, lab):
    before = files(tmp_path)
    for out in [lab, lab.parent, lab / "lab.lua", "."]:
        done = streamlab("pack", "--lab", lab, "--out", out, cwd=tmp_path, status=2)
        assert "exists already" in done.stderr
    assert "Two of the labs" in pack(tmp_path, 1, "log", status=2).stderr
    assert "no lab '99'" in pack(tmp_path, 99, status=2).stderr
    assert "--out" in streamlab("pack", "--lab", 1, status=2).stderr
    assert files(tmp_path) == before
    (tmp_path / "course").mkdir()
    pack(tmp_path, 1)


def test_a_hidden_schedule_grades_and_a_student_replays_it(tmp_path, lab):
    write(lab / "hidden.lua", HIDDEN)
    write(lab / "secret_sizes.lua", "return { jobs = 77 }")
    edit(lab / "lab.lua", "ledger.produce(", "run.jobs = run.rush or run.jobs ledger.produce(")
    solution = next(lab.glob("solutions/*.lua")).read_text()
    answer = ("local real = ship\nlocal count = 0\nlocal function ship(fields)\n"
              "  count = count + 1\n  if count < 30 then real(fields) end\nend\n" + solution)
    pack(tmp_path, lab)
    work = start(tmp_path)
    write(work / "25-ship.lua", answer)
    streamlab("check", 25, cwd=work)

    write(tmp_path / "class/ann/25-ship.lua", answer)
    for copy, out in [("course", "in-vain"), (lab, "report")]:
        graded = streamlab("grade", "class", "--lab", copy, "--out", out, cwd=tmp_path)
        assert ("students' edition" in graded.stdout) == (copy == "course")
    told = "".join(path.read_text() for path in (tmp_path / "report").rglob("*.html"))
    assert "SECRETNAME" not in told
    command = re.search(r"streamlab view (\S+) (\S+) --replay (r2[\w-]+)", told)
    shutil.copy(work / "25-ship.lua", tmp_path)
    at_home = streamlab("run", *command.group(1, 2), "--trace", "--replay", command[3], cwd=work,
                        status=1)
    teachers = streamlab("run", lab, "25-ship.lua", "--trace", "--replay", command[3], cwd=tmp_path,
                         status=1)
    assert at_home.stdout == teachers.stdout


def test_a_schedule_cannot_hide_in_lab_lua(lab):
    edit(lab / "lab.lua", 'name = "a crash in mid-work",', 'name = "x", hidden = true,')
    refusal = streamlab("check", lab, status=3).stderr
    assert re.search(r"lab.lua:\d+: .*Move this schedule to hidden.lua", refusal)


def test_one_hidden_schedule_needs_a_list_around_it(lab):
    write(lab / "hidden.lua", 'return { name = "x", jobs = 3 }')
    assert "list of schedules" in streamlab("check", lab, status=3).stderr


@pytest.fixture
def quiz(tmp_path):
    """The workspace of a pack whose lab has the name of a built-in one."""
    write(tmp_path / "02-ids/lab.lua", QUIZ)
    write(tmp_path / "02-ids/README.md", "# A quiz\n")
    streamlab("start", "first", "--course", "02-ids", cwd=tmp_path)
    shutil.copy(tmp_path / "first/02-ids.redis", tmp_path / "02-ids/starter.redis")
    pack(tmp_path, "./02-ids")
    return start(tmp_path, "--seed", 5)


@pytest.mark.parametrize("guess", ["?", "0", "nothing"])
def test_no_verb_shows_a_predict_labs_replies(tmp_path, quiz, guess):
    sheet = quiz / "02-ids.redis"
    write(sheet, sheet.read_text().replace("\n?\n", f"\n{guess}\n"))
    write(quiz / "copy.redis", sheet.read_text().replace("# seed: 5", "# seed: 5\n> PING"))
    token = re.search(r"r1[\w-]+", streamlab("check", 2, "--json", cwd=quiz, status=1).stdout)[0]
    starter = "../course/02-ids/starter.redis"
    tries = {
        0: [[], ["run", 2], ["run", "ids", "--trace"], ["run", 2, starter, "--seed", 5],
            ["show", 2], ["hint", 2], ["test", 2], ["test", "../course"]],
        1: [["check"], ["check", 2], ["check", "--json"], ["run", 2, "--replay", token]],
        2: [["hint", 2, 2], ["run", sheet.name], ["run", "copy.redis"], ["run", "-"],
            ["run", starter], ["run", 1, sheet.name], ["check", 1, sheet.name], ["test", "."],
            ["test", sheet.name]],
    }
    if not HEADLESS:
        tries[0].append(["view", 2, "--export", "a.png"])
        tries[2].append(["view", sheet.name, "--export", "a.png"])
    for status, commands in tries.items():
        for command in commands:
            done = streamlab(*command, cwd=quiz, status=status, stdin=sheet.read_text())
            assert not SECRETS.search(done.stdout + done.stderr), command
    for command in [["run", sheet], ["run", 2, sheet]]:  # from outside, 2 is the built-in lab
        assert "To have it marked" in streamlab(*command, status=2).stderr
    assert SECRETS.search(streamlab("run", tmp_path / "02-ids", sheet).stdout)


def test_a_right_worksheet_is_played_and_other_transcripts_are_too(tmp_path, quiz):
    sheet = quiz / "02-ids.redis"
    write(sheet, streamlab("run", tmp_path / "02-ids", sheet).stdout)
    assert json.loads(streamlab("check", 2, "--json", cwd=quiz).stdout)["passed"]
    assert SECRETS.search(streamlab("run", 2, cwd=quiz).stdout)
    assert "PONG" in streamlab("run", "-", stdin="PING\n", cwd=quiz).stdout


@pytest.mark.parametrize("options, given", [([], 2), (["--hints", 3], 3), (["--hints", 0], 0)])
def test_the_last_hint_is_withheld_unless_the_teacher_says_otherwise(tmp_path, options, given):
    pack(tmp_path, 1, *options)
    work = start(tmp_path)
    streamlab("hint", 1, given + 1, cwd=work, status=2)
    if given:
        assert f"Hint {given} of {given}" in streamlab("hint", 1, given, cwd=work).stdout
