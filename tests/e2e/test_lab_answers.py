"""Answers to the labs that are not code: any way to a goal counts, and no near miss does."""
import json

import pytest

from kit import LABS, streamlab, write

LOG = {"append": "XADD log * user ann event logout", "range": "XRANGE log 2000 4000",
       "delete-one": "XDEL log 5000-0", "delete-key": "DEL draft", "length": "XLEN log"}
GROUPS = {"backlog": "XGROUP CREATE orders audit 0", "from-now": "XGROUP CREATE orders alerts $",
          "no-stream-yet": "XGROUP CREATE refunds mail $ MKSTREAM",
          "rewind": "XGROUP SETID orders billing 2-0", "destroy": "XGROUP DESTROY orders legacy",
          "inspect": "XINFO GROUPS orders"}
FAULTS = {"lose": "fail during send_mail", "repeat": "crash after send_mail",
          "reorder": "slow during send_mail for 2s"}
READ_AUDIT = "XREADGROUP GROUP audit c STREAMS orders >"

RIGHT = [
    (1, "length", "XINFO STREAM log"),
    (1, "length", "xinfo stream log full count 1"),
    (1, "length", "HELLO 3; XINFO STREAM log"),
    (1, "length", "XLEN log; XDEL log 5000-0; XTRIM log MAXLEN 99; XDELEX log IDS 1 7"),
    (1, "delete-key", "EXPIRE draft 0"),
    (1, "delete-key", "UNLINK draft nothing"),
    (1, "delete-key", "RENAME draft x; DEL x"),
    (1, "delete-key", "RENAME draft x; SET x 1"),
    (1, "delete-one", "XDELEX log DELREF IDS 1 5000"),
    (1, "range", "XRANGE log (1000-0 (5000-0"),
    (7, "from-now", "XGROUP CREATE orders alerts 0; XREADGROUP GROUP alerts c STREAMS orders >; "
                    "XGROUP DESTROY orders alerts; XGROUP CREATE orders alerts $"),
    (7, "rewind", "XCLAIM orders billing bob 0 3-0 4-0 FORCE"),
    (7, "rewind", "XGROUP SETID orders billing 2; XREADGROUP GROUP billing alice STREAMS orders 0"),
    (7, "backlog", f"XGROUP CREATE orders audit 0; {READ_AUDIT}; XADD orders * total 1"),
    (10, "repeat", "pause before send_mail 2 for 8s"),
    (10, "repeat", "pause during send_mail for 10m"),
    (10, "repeat", "slow during send_mail 4 for 1h"),
    (10, "repeat", "pause after XREADGROUP 1 for 1h; pause after delivery for 1h"),
    (10, "reorder", "crash before send_mail 1 restart 1s"),
    (10, "reorder", "pause before send_mail 1 for 9s; fail during send_mail 5"),
    (10, "lose", "pause before send_mail for 2m; fail during send_mail 3"),
]
WRONG = [
    (1, "length", "XINFO GROUPS log"),
    (1, "length", "XLEN draft"),
    (1, "length", "XINFO STREAM log; XADD log * a b"),
    (1, "length", "MULTI; XLEN log; XADD log 9999999999999 a b; XDEL log 9999999999999; EXEC"),
    (1, "delete-key", "RENAME draft x; RENAME x y"),
    (1, "delete-key", "EXPIRE draft 60"),
    (1, "delete-one", "XDEL log 5000-0; XADD log * user cy password hunter2"),
    (1, "delete-one", "XTRIM log MINID 6000"),
    (1, "range", "XREVRANGE log 4000 2000"),
    (7, "backlog", f"XGROUP CREATE orders audit 0; {READ_AUDIT}; XGROUP DESTROY orders audit; "
                   "XGROUP CREATE orders audit $"),
    (7, "backlog", f"XGROUP CREATE orders audit 0; {READ_AUDIT}; XADD orders * total 1; "
                   "XGROUP SETID orders audit $"),
    (7, "backlog", "XGROUP CREATE orders audit 1-0; XADD x 1 a b; XGROUP CREATE x audit 0; "
                   "XREADGROUP GROUP audit c STREAMS x >"),
    (7, "rewind", "XGROUP SETID orders billing 2; XCLAIM orders billing bob 0 1-0"),
    (7, "rewind", "XCLAIM orders billing bob 0 2-0 3-0 4-0 FORCE"),
    (10, "reorder", "pause before send_mail 1 for 9s"),
    (10, "reorder", "pause before send_mail 1 for 5m"),
    (10, "reorder", "slow during send_mail for 2m"),
    (10, "lose", "pause before send_mail for 2m; fail during send_mail 4"),
    (10, "lose", "pause alice at 0 for 2m; pause bob at 0 for 2m"),
]


def failed_checks(tmp_path, lab, goal, lines, status):
    """Checks a right answer in which these lines stand for the one that reaches the goal."""
    parts = {**{1: LOG, 7: GROUPS, 10: FAULTS}[lab], goal: lines.replace("; ", "\n")}
    text = "".join((f"[{name}]\n" if lab == 10 else "") + f"{part}\n"
                   for name, part in parts.items())
    done = streamlab("check", lab, write(tmp_path / "answer", text), "--json", status=status)
    return [check["name"] for check in json.loads(done.stdout)["checks"] if not check["passed"]]


@pytest.mark.parametrize("lab, goal, lines", RIGHT)
def test_another_way_to_the_goal_passes(tmp_path, lab, goal, lines):
    assert failed_checks(tmp_path, lab, goal, lines, 0) == []


@pytest.mark.parametrize("lab, goal, lines", WRONG)
def test_a_near_miss_fails_its_own_goal(tmp_path, lab, goal, lines):
    assert failed_checks(tmp_path, lab, goal, lines, 1) == [goal]


@pytest.mark.parametrize("lab", ["01", "02", "06", "07", "09", "10", "23"])
def test_doing_nothing_earns_nothing(tmp_path, lab):
    [starter] = LABS.glob(f"{lab}-*/starter.*")
    for answer in starter, write(tmp_path / "empty", "# later\n"):
        assert ": 0 of " in streamlab("check", lab, answer, status=1).stdout


@pytest.mark.parametrize("lab, replies, passes", [
    ("02-ids", "92–7|An error.|123 – 0|“123–23”|b'123-23'|92-6 and 92-7|[92-7; 123-0]|"
               "1700000000030—0|1700000000030-1.|(1700000000030-2)", True),
    ("06-three-queues", "(integer 1)|zero|2 entries|job 77|None|('subscribe', 'channel', 1)|"
                        "stream: 76-0|77-0 job77", True),
    ("06-three-queues", "1|0|2|job77|nil|subscribe channel 1|76-0|77-0 job76", False),
    ("06-three-queues", "1|0|2|job77|nil|subscribe channel 1|76-0|76-0 77-0", False),
    ("23-durability", "0|(integer 3)|b 1–0 n 1|five|5.|５", True),
    ("23-durability", "0|3|b|5|5|5", False),
])
def test_predictions_as_people_write_them(tmp_path, lab, replies, passes):
    text = (LABS / lab / "starter.redis").read_text()
    for reply in replies.split("|"):
        text = text.replace("\n?\n", f"\n{reply}\n", 1)
    assert "\n?\n" not in text
    streamlab("check", lab, write(tmp_path / "answer", text), status=0 if passes else 1)
