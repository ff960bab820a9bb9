"""Labs whose answer is not code: type, predict and break."""
import json
import shutil

import pytest

from kit import LABS, RELEASED, streamlab, write

PREDICT_LABS = ["02-ids", "06-three-queues", "09-pending", "23-durability"]
IDS = (LABS / "02-ids/solutions/values-only.redis").read_text()


@pytest.fixture
def failures(tmp_path):
    def check(lab, answer):
        done = streamlab("check", lab, write(tmp_path / "answer", answer), "--json", status=1)
        checks = json.loads(done.stdout)["checks"]
        return {check["name"]: check["message"] for check in checks if not check["passed"]}
    return check


@pytest.mark.parametrize("answer, cause", [
    ('DEL draft\nXADD log * user "ann', ":2: unbalanced quote"),
    ("XREAD BLOCK 0 STREAMS log $\nSIM ADVANCE 1s", ":2: the default client is blocked"),
    ("> DEL draft\n(integer) 1\nXLEN log", ":3: this command has no prompt"),
    ("lab> DEL draft", "the lab has a client named 'lab'"),
    ("XRANGE log - +\n" * 2000, "may total 16 KiB"),
])
def test_a_typed_answer_that_cannot_be_played_fails_with_the_cause(failures, answer, cause):
    assert cause in failures(1, answer)["runs"]


def test_a_typed_answer_has_no_power_over_the_server(failures):
    assert failures(1, "SIM RESTART\nFLUSHALL")["delete-key"] == "draft is still there."


def test_a_missed_goal_names_the_error_that_explains_it(failures):
    assert "Line 1 got an error: ERR Invalid stream ID" in failures(1, "XADD log a b c")["append"]


@pytest.mark.parametrize("answer, cause", [
    ("MULTI\nXADD log a b c\nEXEC", "Line 2 got an error: ERR Invalid stream ID"),
    ("MULTI\nXADD log * user ann event logout", "Line 2 was queued after MULTI, and no EXEC"),
    ("MULTI\nXADD log * user ann event logout\nDISCARD\nMULTI\nPING\nEXEC", "Line 2 was queued"),
    ("MULTI\nXADD log * user ann event logout\nXLEN\nEXEC", "Line 2 was queued"),
    ("WATCH draft\nDEL draft\nMULTI\nXADD log * user ann event logout\nEXEC", "Line 4 was queued"),
])
def test_a_goal_missed_in_a_transaction_names_the_cause(failures, answer, cause):
    assert cause in failures(1, answer)["append"]


@pytest.mark.parametrize("lab", PREDICT_LABS)
def test_each_seed_has_its_own_problem_and_run_reveals_the_answer(lab, tmp_path):
    problems = set()
    for seed in range(2, 8):
        work = tmp_path / str(seed)
        streamlab("start", work, "--course", LABS / lab, "--seed", seed)
        first_line, problem = (work / f"{lab}.redis").read_text().split("\n", 1)
        assert first_line == f"# seed: {seed}"
        problems.add(problem)
        revealed = streamlab("run", lab, cwd=work).stdout
        assert revealed == streamlab("run", lab, "--seed", seed).stdout
        streamlab("check", lab, write(tmp_path / "revealed.redis", revealed), "--seed", 99)
    assert len(problems) > 3


def test_a_wrong_prediction_shows_which_reply_differs_and_why():
    shown = streamlab("check", 9, "labs/09-pending/mistakes/xlen-is-the-backlog.redis", status=1)
    assert "XINFO GROUPS jobs, replies otherwise.\nOf 9 entries, 3 were handed out" in shown.stdout
    assert "-    12) 9\n       +    12) (integer) 6\n" in shown.stdout
    assert shown.stdout.count(" + ") == 2  # the legend, and that line


def test_an_open_question_is_named_but_not_given_away(failures):
    assert failures(2, IDS.replace("\n92-7\n", "\n?\n")) == {
        "explicit": "2 of 3 right. Line 4, > XADD s 92-* n 2, has no prediction yet."}


def test_a_word_for_both_nil_and_empty_is_queried_but_not_given_away(failures):
    answer = streamlab("run", 9).stdout.replace('1) 1) "jobs"\n   2) (empty array)', "nothing")
    assert failures(9, answer)["redelivery"].endswith(
        "could mean nil or an empty list. These are different replies: write 'nil' or 'empty'.")


@pytest.mark.parametrize("old, new, cause", [
    ("> XRANGE s 92 92", "> XRANGE s 92-6 92-7", "goes on with\n    > XRANGE s 92 92"),
    ("> XADD t * n 4\n", "", "goes on with\n    > XADD t * n 4"),
    ("> XADD t * n 4\n", "> XADD t * n 4\n> PING\n", "no more commands"),
    ("# seed: 1", "# seed: 2", "The problem of seed 2"),
    ("# seed: 1", "", "'# seed: N'"),
])
def test_changing_the_problem_is_noticed(failures, old, new, cause):
    assert cause in failures(2, IDS.replace(old, new))["runs"]


@pytest.mark.parametrize("answer, cause", [
    ("crash after XACK", ":1: a fault belongs below one of the lines [lose], [repeat], [reorder]"),
    ("[loose]", "there is no such section"),
    ("[lose]\n[lose]", ":2: this section is here twice"),
    ("[lose]\ncrash alice", ":2: 'crash alice' is not a fault"),
    ("[lose]\ndo at 1s: DEL jobs", "lends you are crash, pause, slow, fail"),
    ("[lose]\npause alice at 0 for 2h", "this may last 1h at most"),
    ("[lose]\ncrash lab at 1s", "or one of alice, bob"),
    ("[lose]\n" + "crash after XACK\n" * 4, ":5: too many faults"),
])
def test_faults_that_the_lab_does_not_lend_are_refused(failures, answer, cause):
    assert cause in failures(10, answer)["runs"]


def test_sections_are_judged_apart_and_a_fault_that_never_fired_is_named(failures):
    found = failures(10, "[lose]\ncrash after send_mail\n[repeat]\ncrash after XAKC\n"
                         "[reorder]\npause alice at 0 for 1h")
    assert found["lose"] == "Every mail was sent."
    assert found["repeat"].endswith("This fault never fired: crash after XAKC 1")
    assert found["reorder"] == "The mails went out in order."


def test_run_plays_every_section_and_a_replay_one():
    mistake = "labs/10-break-it/mistakes/crash-after-ack.faults"
    played = streamlab("run", 10, mistake).stdout
    assert played.startswith("[lose]\n") and "m02 NOT sent\n\n[repeat]\n" in played
    checks = json.loads(streamlab("check", 10, mistake, "--json", status=1).stdout)["checks"]
    token = next(check["replay"] for check in checks if check["name"] == "repeat")
    replayed = streamlab("run", 10, mistake, "--replay", token, status=1).stdout
    assert "No mail was sent more than once" in replayed and "NOT sent" not in replayed


def test_the_handout_shows_the_worker_that_runs():
    lab = LABS / "10-break-it"
    assert (lab / "worker.lua").read_text() in (lab / "README.md").read_text()


@pytest.mark.parametrize("old, new, cause", [
    ("? range The (", "? rang The (", "must read '? CHECK why'"),
    ("? order", "? range", "no question for the check 'order'"),
    ("> XADD t * n 1", '> XADD t "', "unbalanced quote"),
])
def test_a_faulty_problem_is_a_broken_lab(tmp_path, old, new, cause):
    lab = shutil.copytree(LABS / "02-ids", tmp_path / "lab")
    write(lab / "lab.lua", (lab / "lab.lua").read_text().replace(old, new))
    assert cause in streamlab("check", lab, status=3).stderr


@pytest.mark.parametrize("name, old, cause", [
    ("17-dead-letter", 'stream = "jobs:dead", ', "the option 'stream'"),
    ("17-dead-letter", ", attempts = figures.attempts", "the option 'attempts'"),
    ("22-delayed-jobs", 'stream = "jobs", ', "the option 'stream'"),
    ("22-delayed-jobs", 'what = "sent", title = "no mail is sent twice", ', "the option 'what'"),
])
def test_a_missing_option_is_reported_in_the_lab_itself(tmp_path, name, old, cause):
    lab = shutil.copytree(LABS / name, tmp_path / "lab")
    write(lab / "lab.lua", (lab / "lab.lua").read_text().replace(old, ""))
    first_line = streamlab("check", lab, lab / "starter.lua", status=3).stderr.splitlines()[0]
    assert first_line.startswith(f"{lab}/lab.lua:") and cause in first_line


@pytest.mark.parametrize("old, new, cause", [
    ('pending_drained { stream = "jobs",', "pending_drained {", "the option 'stream', a string"),
    ('what = "sent",\n      title = "every', 'title = "every', "the option 'what'"),
    ("ms = 5000,", 'ms = "5s",', "the option 'ms', a number"),
    ("no_busy_polling {}", "no_busy_polling()", "in braces"),
    ("no_busy_polling {}", "no_busy_polling { mots = 1 }", "no option 'mots'"),
    ("no_busy_polling {}", 'largest_count { most = 5, commands = "XREAD" }', "'commands', a table"),
    ('"sent", 100, 400', '"sent", 400, 100', "its least and its most ms"),
    ("deadline = 30000,", "", "the option 'deadline'"),
    ("deadline = 30000,", 'deadline = 30000, restart = "alice",', "'restart', a table"),
    ("deadline = 30000,", 'deadline = 30000, restarts = { "alice" },', "no option 'restarts'"),
    (", gap = { 0, 1500 }", "", "the option 'gap'"),
])
def test_a_slip_in_an_option_names_the_line_of_the_lab(tmp_path, old, new, cause):
    lab = shutil.copytree(RELEASED, tmp_path / "lab")
    write(lab / "lab.lua", (lab / "lab.lua").read_text().replace(old, new))
    answer = lab / "solutions" / "xpending-xclaim.lua"
    first_line = streamlab("check", lab, answer, status=3).stderr.splitlines()[0]
    assert first_line.startswith(f"{lab}/lab.lua:") and cause in first_line


def test_a_lab_can_look_up_entries_and_options(tmp_path):
    write(tmp_path / "lab" / "starter.redis", """
        XADD s 1-1 n 1
        XGROUP CREATE s COUNT 0
        bob> xreadgroup GROUP COUNT COUNT count 5 STREAMS s >
        ann> XCLAIM s COUNT ann 0 1-1
    """.replace("        X", "> X").replace("        ", ""))
    write(tmp_path / "lab" / "lab.lua", """return { title = "t", kind = "type",
      play = function() end,
      checks = { { name = "n", title = "t", judge = function()
        local read, claim = table.unpack(sim.commands("XREADGROUP", "XCLAIM"))
        local told = table.pack(
          sim.option(read, "COUNT"), sim.option(read.words, "COUNT"), sim.option(read, "S"),
          sim.last("1-1", nil, "delivered", "claimed").actor,
          sim.last("1-1", read.step, "delivered", "claimed").actor,
          sim.last("1-1", read.step - 1, "delivered"), sim.last(nil, nil, "added"),
          sim.handed("1-1", read), sim.handed("1-2", claim), sim.handed("1-1", sim.commands()[1]),
          sim.pending("s"), sim.pending("s", "COUNT"), sim.pending("s", "x"), sim.pending("x"))
        for i = 1, told.n do told[i] = tostring(told[i]) end
        return table.concat(told, " ")
      end } } }""")
    told = streamlab("check", tmp_path / "lab", status=1).stdout
    assert "5 5 nil ann bob nil nil true false false 1 1 0 0" in told
