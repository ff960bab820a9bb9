"""The server's replies: those recorded from Redis 8.8, and those that no recorder can capture."""
import random

import pytest

from kit import ROOT, streamlab

RECORDED = sorted((ROOT / "tests" / "transcripts").glob("*/*.redis"))


def last_reply(*commands):
    text = "".join(line + "\n" if "> " in line[:8] else f"> {line}\n" for line in commands)
    return streamlab("run", "-", stdin=text).stdout.rsplit("\n> ", 1)[1].split("\n", 1)[1].strip()


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_replies_are_those_of_redis(path):
    assert streamlab("run", path).stdout == path.read_text("utf-8")


@pytest.mark.parametrize("policy, wait, fault, kept", [
    ("always", 0, "POWERCUT", 2),
    ("everysec", 0, "RESTART", 2),
    ("everysec", 699, "POWERCUT", 1),
    ("everysec", 700, "POWERCUT", 2),
    ("no", 0, "RESTART", 2),
    ("no", 28699, "POWERCUT", 0),
    ("no", 28700, "POWERCUT", 2),
])
def test_a_power_cut_loses_what_was_not_synced(policy, wait, fault, kept):
    assert last_reply(f"CONFIG SET appendonly yes appendfsync {policy}", "XADD s * n 1",
                      "SIM ADVANCE 1300", "XADD s * n 2", f"SIM ADVANCE {wait}", f"SIM {fault}",
                      "XLEN s") == f"(integer) {kept}"


def test_a_power_cut_can_undo_an_acknowledgement():
    reply = last_reply("CONFIG SET appendonly yes", "XADD s 1 n 1", "XGROUP CREATE s g 0",
                       "XREADGROUP GROUP g alice STREAMS s >", "SIM ADVANCE 1s", "XACK s g 1",
                       "SIM POWERCUT", "XPENDING s g - + 9")
    assert reply.split("\n")[:3] == ['1) 1) "1-0"', '   2) "alice"', "   3) (integer) 1000"]


def test_writes_after_a_power_cut_survive_the_next_kill():
    assert last_reply("CONFIG SET appendonly yes", "XADD s 1 n 1",
                      "CONFIG SET stream-node-max-entries 1", "SIM POWERCUT", "XADD s 2 n 2",
                      "XADD s 3 n 3", "XTRIM s MAXLEN ~ 1", "SIM RESTART",
                      "XLEN s") == "(integer) 1"


@pytest.mark.parametrize("writes, wait, kept", [(2, "60999", 0), (2, "61s", 2), (1, "1h", 0)])
def test_a_save_point_needs_its_changes_and_more_than_its_seconds(writes, wait, kept):
    assert last_reply('CONFIG SET save "60 2"', *["XADD s * f v"] * writes, f"SIM ADVANCE {wait}",
                      "XADD s * f late", "SIM POWERCUT", "XLEN s") == f"(integer) {kept}"


def test_a_long_log_is_rewritten_without_loss():
    big = "SET filler " + "x" * 2**20
    assert last_reply("CONFIG SET appendonly yes appendfsync no", "XADD s * n 1", *[big] * 64,
                      "SIM ADVANCE 1", "XADD s * n 2", "SIM POWERCUT", "XLEN s") == "(integer) 1"


def test_a_key_expires_on_time_for_a_blocked_reader():
    reply = last_reply("XGROUP CREATE s g $ MKSTREAM", "PEXPIRE s 100",
                       "bob> XREADGROUP GROUP g bob BLOCK 102 STREAMS s >", "SIM ADVANCE 1s")
    assert reply.startswith("OK\nbob<\n(error) NOGROUP")


def test_an_idle_claim_reader_does_not_hold_the_clock_up():
    reply = last_reply("XGROUP CREATE s g $ MKSTREAM",
                       "bob> XREADGROUP GROUP g bob CLAIM 6 BLOCK 0 STREAMS s >",
                       "SIM ADVANCE 700000h", "SIM ADVANCE 3", "XINFO CONSUMERS s g")
    assert '"idle"\n   6) (integer) 3\n' in reply


def test_each_of_many_blocked_readers_gets_one_entry_in_turn():
    count = 10000
    text = "> XGROUP CREATE s g $ MKSTREAM\n"
    text += "".join(f"c{n}> XREADGROUP GROUP g c{n} BLOCK 0 STREAMS s >\n" for n in range(count))
    lines = streamlab("run", "-", stdin=text + "> XADD s * f v\n" * count).stdout.split("\n")
    assert [line for line in lines if line.endswith("<")] == [f"c{n}<" for n in range(count)]


def test_readers_of_several_keys_are_served_in_the_order_of_plain_queues():
    """Whoever is tried in vain joins all its queues anew. This goes on for long enough to use up
    the numbers that stand for places."""
    draw = random.Random(1)
    keys_of = {f"c{n}": draw.sample("stuv", draw.randint(1, 3)) for n in range(60)}
    lines = [f"> XGROUP CREATE {key} g $ MKSTREAM" for key in "stuv"]
    waiting, served = [], []

    def block(name):
        words = " ".join(keys_of[name] + [">"] * len(keys_of[name]))
        lines.append(f"{name}> XREADGROUP GROUP g {name} BLOCK 0 STREAMS {words}")
        waiting.append(name)

    for name in keys_of:
        block(name)
    for key in draw.choices("stuv", k=1000):
        lines.append(f"> XADD {key} * f v")
        first, *tried = [name for name in waiting if key in keys_of[name]]
        waiting[:] = [name for name in waiting if key not in keys_of[name]] + tried
        served.append(f"{first}<")
        block(first)
    told = streamlab("run", "-", stdin="\n".join(lines)).stdout.split("\n")
    assert [line for line in told if line.endswith("<")] == served
