"""What release 1.0.0 stored still opens: its lab folders, and its replay tokens, step for step."""
import hashlib
import re

import pytest

from kit import RELEASED, streamlab

# Each line has a lab, a token, and a digest of the first so many steps that release 1.0.0 took.
RECORDED = [line.split() for line in (RELEASED.parent / "tokens.txt").read_text().splitlines()]
STEP = r"(?m)^ *([\d.]+) s  (\S+) +(?:line (\d+) +)?([A-Z]{3,}|\w+_\w+|m\d+|crashes|restarts)\b"


def digest(trace, count):
    steps = re.findall(STEP, trace.split("\nFAIL")[0])[:count]
    return hashlib.sha256(repr(steps).encode()).hexdigest()[:12]


@pytest.mark.parametrize("lab", sorted({row[0] for row in RECORDED}))
def test_a_token_of_format_1_plays_the_same_steps(lab):
    for _, token, count, recorded in (row for row in RECORDED if row[0] == lab):
        done = streamlab("run", lab, RELEASED.parent / "reader.lua", "--replay", token, "--trace",
                         status=1)
        assert digest(done.stdout, int(count)) == recorded, token


def test_a_lab_of_format_1_passes_its_own_test():
    assert "0 failed" in streamlab("test", RELEASED).stdout
