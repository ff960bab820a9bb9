"""A failure's story and an entry's life: true, and with their cause."""
import json
import re
import unicodedata

import pytest
from kit import LABS, streamlab, write

SAME_ID = "XADD orders 5-0 a 1\nXADD audit 5-0 b 2\nXDEL audit 5-0\nXACK audit g 5-0\nDEL orders\n"


def test_each_stream_has_its_own_life_of_an_id():
    orders, audit = streamlab("run", "-", "--why", "5-0", stdin=SAME_ID).stdout.split("\n\n")
    assert orders.startswith("The life of 5-0 in orders:") and "audit" not in orders
    assert "DEL orders" in orders
    assert audit.startswith("The life of 5-0 in audit:") and "orders" not in audit
    assert "deleted 5-0" in audit


def test_why_takes_a_key_that_may_hold_colons():
    script = SAME_ID.replace("audit", "a:b")
    life = streamlab("run", "-", "--why", "a:b:5-0", stdin=script).stdout
    assert len(life.splitlines()) == 3 and "orders" not in life
    assert "No entry" in streamlab("run", "-", "--why", "b:5-0", stdin=script, status=2).stderr


def judged(tmp_path, judge):
    write(tmp_path / "lab" / "starter.redis", "\n".join([
        "> XADD a 5-0 n 1", "> XADD b 5-0 n 1", "> XGROUP CREATE b g 0", "> PING",
        "bob> XREADGROUP GROUP g bob STREAMS b >", "> XDEL b 5-0"]))
    write(tmp_path / "lab" / "lab.lua", """return { title = "t", kind = "type",
      play = function() end, checks = { { name = "n", title = "t", judge = function()
        local a, b = { stream = "a", id = "5-0" }, { stream = "b", id = "5-0" }
        %s
      end } } }""" % judge)
    return streamlab("check", tmp_path / "lab", status=1).stdout


def test_a_lab_looks_up_an_entry_by_its_key_and_id(tmp_path):
    told = judged(tmp_path, """local read = sim.commands("XREADGROUP")[1]
        local function last(entry) return sim.last(entry, nil, "added", "deleted").kind end
        return ("%s %s %s %s %s %s"):format(last(a), last(b), last("5-0"),
          last(sim.events("delivered")[1]), sim.handed(a, read), sim.handed(b, read))""")
    assert "added deleted added deleted false true" in told


def test_a_story_follows_the_blamed_entry_and_shows_the_causes(tmp_path):
    told = judged(tmp_path, 'a.step, a.because = 1, {} return "Wrong.", a')
    assert "XADD b" not in told
    told = judged(tmp_path, 'b.step, b.because = 6, sim.commands("PING") return "Wrong.", b')
    assert "XADD b" in told and "PING" in told and "XADD a" not in told


@pytest.mark.parametrize("mistake, cause", [
    ("03-paging/mistakes/next-millisecond.lua", "XRANGE jobs - + COUNT 10"),
    ("08-delivery/mistakes/one-name.lua", " carol "),
    ("11-ack/mistakes/all-or-nothing.lua", "gets an error from send_mail"),
    ("19-trim/mistakes/nil-body.lua", "trimmed 1700"),
    ("22-delayed-jobs/mistakes/no-watch.lua", " EXEC "),
    ("26-failover/mistakes/deletes.lua", "XDEL orders"),
    ("26-failover/mistakes/finds-it-there.lua", " WAIT 1 1000 "),
    ("26-failover/mistakes/reply-ignored.lua", " WAIT 1 "),
    ("28-ordering/mistakes/by-chance.lua", "XADD events:1"),
    ("28-ordering/mistakes/claims-one-page.lua", " XAUTOCLAIM "),
    ("30-on-call/mistakes/two-amounts.redis", " EXEC "),
])
def test_a_story_keeps_its_cause(mistake, cause):
    told = streamlab("check", mistake[:2], LABS / mistake, status=1).stdout
    assert any(cause in line and " s  " in line for line in told.splitlines())


@pytest.mark.parametrize("expiry", [
    '"EXPIRE", "jobs", 3600', '"PEXPIREAT", "jobs", 1800000000000'])
def test_an_expiry_is_blamed_on_its_own_key_and_told_up_to_its_exec(tmp_path, expiry):
    text = (LABS / "29-backpressure/mistakes/expires.lua").read_text().replace(
        'redis.call("EXPIRE", "jobs", 3600)',
        f'redis.call("MULTI") redis.call({expiry}) redis.call("EXEC")\n'
        'redis.call("EXPIRE", "other", 5)')
    told = streamlab("check", 29, write(tmp_path / "answer.lua", text), status=1).stdout
    *_, queued, last = re.findall(r"(?m)^ *\d+\.\d{3} s .*", told)
    assert re.search(r"EXPIRE(AT)? jobs .* QUEUED", queued) and " EXEC " in last


def test_a_trace_shows_the_figures_of_every_group_and_consumer():
    told = streamlab("run", "-", "--trace", stdin="\n".join([
        "XADD s 1-0 n 1", "XADD s 2-0 n 2", "XGROUP CREATE s a 0", "XGROUP CREATE s b $",
        "XINFO CONSUMERS s a", "XREADGROUP GROUP a bob COUNT 1 STREAMS s >", "XDEL s 2-0",
        "SIM ADVANCE 3s", "XINFO GROUPS s", "XINFO CONSUMERS s a",
        *(f"XGROUP CREATE s more{n} $" for n in range(50)), "XINFO GROUPS s"])).stdout
    none, groups, consumers, many = re.findall(r"(?m) s  .*XINFO .*  (\S.*)$", told)
    assert (none, consumers) == ("[]", "bob (pending 1, idle 3000)")
    assert groups == "a (pending 1, lag nil), b (pending 0, lag 0)"
    assert many.startswith(groups) and many.endswith("), ...") and len(many) < 120


def test_a_story_shows_the_last_try_of_a_worker_that_gives_up(tmp_path):
    answer = write(tmp_path / "answer.lua", (LABS / "29-backpressure/mistakes/expires.lua")
                   .read_text().replace('redis.call("EXPIRE", "jobs", 3600)', "")
                   .replace("while not add(fields) do sim.sleep(1000) end",
                            "for _ = 0, 25 do if add(fields) then break end sim.sleep(1000) end"))
    told = streamlab("check", 29, answer, status=1).stdout
    assert re.findall(r"(?m)^ *(\d+)\.\d{3} s .*error: OOM", told) == ["0", "25"]


def test_a_story_of_one_step_shows_its_line_unless_an_error_has_quoted_it(tmp_path):
    write(tmp_path / "claims.lua", '\nredis.call("XCLAIM", "jobs", "mail", "me", 5, "1-1")')
    told = streamlab("check", 13, tmp_path / "claims.lua", status=1).stdout
    assert re.search(r" s .* line 2 +XCLAIM jobs mail me 5 1-1", told)
    write(tmp_path / "raises.lua", '\nerror("no")')
    told = streamlab("check", 13, tmp_path / "raises.lua", status=1).stdout
    assert '2 | error("no")' in told and "line 2" not in told


def cell_starts(row):
    """The screen columns at which the line number, the command and its result begin."""
    starts = [gap.end() for gap in re.finditer(r"(?<=\S)  +", row)]
    return [sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in row[:start])
            for start in starts[-3:]]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("between", [
    "SIM ADVANCE 10830s\n>", "SIM ADVANCE 100h\n>", "PING" + "\n" * 1000 + ">",
    "PING\na-rather-long-name>", "XDEL s 1-0" + " 1700000000000-0" * 3 + "\n>"],
    ids=["hours", "days", "line", "actor", "command"])
def test_a_storys_columns_line_up(tmp_path, language, between):
    write(tmp_path / "lab/starter.redis", f"> XADD s 1-0 n 1\n> {between} XDEL s 1-0\n")
    write(tmp_path / "lab/lab.lua", """return { title = "t", kind = "type",
      play = function() end, checks = { { name = "n", title = "t", judge = function()
        return "No.", { stream = "s", id = "1-0" } end } } }""")
    env = {"STREAMLAB_LANG": language}
    text = streamlab("check", tmp_path / "lab", status=1, env=env).stdout
    rows = re.findall(r"(?m)^ *\d+\.\d{3} s .*", text)
    assert len(rows) >= 2 and len({tuple(cell_starts(row)) for row in rows}) == 1, text
    told = json.loads(streamlab("check", tmp_path / "lab", "--json", status=1, env=env).stdout)
    assert told["checks"][-1]["story"] == rows
