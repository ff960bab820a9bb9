"""What the labs say, put together at run time, reads whole in Chinese."""
import json
import os
import re

import pytest
from kit import LABS, ROOT, streamlab, write

CHINESE = {"STREAMLAB_LANG": "zh_CN"}
HAN = re.compile("[一-鿿]")
ENGLISH_WORDS = re.compile(r"[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}|NOT|MORE THAN")


def test_the_failure_in_the_chinese_readme(tmp_path):
    readme = (ROOT / "docs/zh_CN/README.md").read_text("utf-8")
    [story] = re.findall(r"```text\n(.*?)```", readme, re.S)
    write(tmp_path / "13-xclaim.lua", (LABS / "13-xclaim/mistakes/min-idle-5.lua").read_text())
    assert story in streamlab("check", 13, status=1, cwd=tmp_path, env=CHINESE).stdout


@pytest.mark.parametrize("starter", sorted(LABS.glob("[0-9]*/starter.lua")),
                         ids=lambda path: path.parent.name)
def test_a_starters_outcome_has_no_english(starter):
    outcome = streamlab("run", starter.parent, starter, status=None, env=CHINESE).stdout
    assert not ENGLISH_WORDS.search(outcome), outcome


@pytest.mark.parametrize("lab", sorted(LABS.glob("[0-9]*")), ids=lambda path: path.name)
def test_what_a_lab_says_of_its_mistakes_is_translated(lab):
    """Text that a lab joins by hand has no translation, and so no Chinese in it at all."""
    mistakes = [path for path in sorted(lab.glob("mistakes/*")) if path.suffix != ".py"]
    said = set()
    for mistake in mistakes[:1] if os.environ.get("SANITIZE") else mistakes:
        result = streamlab("check", lab, mistake, "--json", "--schedules", 1, status=None,
                           env=CHINESE)
        for check in json.loads(result.stdout)["checks"]:
            if check["name"] != "runs":  # that one quotes Redis and Lua
                said |= {check["title"], check.get("message"), check.get("hint")} - {None}
    assert said and not [text for text in said if not HAN.search(text)]


@pytest.mark.parametrize("demo", sorted(LABS.glob("demos/*.lua")), ids=lambda path: path.stem)
def test_a_demo_prints_in_chinese(demo):
    lines = streamlab("run", demo, env=CHINESE).stdout.splitlines()
    assert lines and all(HAN.search(line) for line in lines)


def test_only_what_a_script_says_is_translated(tmp_path):
    script = write(tmp_path / "says.lua", """
        print("the database has order-1")
        local text = sim.say("pending {count}", { count = 6 / 2 })
        print(text, #text)
        print(text)
        print(sim.say("{a} and {b} {}", { a = "{b}", b = 2.5 }))
        sim.say("{nobody}", {})""")
    result = streamlab("run", script, status=1, env=CHINESE)
    assert result.stdout.splitlines() == [
        "the database has order-1", "pending 3\t9", "待确认条目：3", "{b} and 2.5 {}"]
    assert "says.lua:7" in result.stderr and "nobody" in result.stderr


@pytest.mark.parametrize("places", ['("{a}"):rep(25), { a = 1 }',
                                    '"{a}{a}", { a = ("x"):rep(600000) }'])
def test_a_sentence_has_limits(tmp_path, places):
    script = write(tmp_path / "long.lua", f"sim.say({places})")
    assert "may have 24 places" in streamlab("run", script, status=1).stderr
