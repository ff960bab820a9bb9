"""What the labs say, put together at run time, reads whole in Chinese."""
import re

import pytest
from kit import LABS, ROOT, streamlab, write

CHINESE = {"STREAMLAB_LANG": "zh_CN"}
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
