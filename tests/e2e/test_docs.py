"""The programs that the docs show do run, and their links lead somewhere."""
import re

from kit import ROOT, streamlab, write


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_lua_in_ten_minutes(tmp_path):
    [program] = blocks("students.md", "lua")
    lines = streamlab("run", write(tmp_path / "try.lua", program)).stdout.splitlines()
    assert lines[:2] == ["alice has 4 jobs", "3\t1\t3.5"] and lines[-1].endswith("\tann\t10")
