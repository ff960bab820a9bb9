"""The programs that the docs show do run."""
import re

from kit import LABS, ROOT, streamlab, write


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_lua_in_ten_minutes(tmp_path):
    [program] = blocks("students.md", "lua")
    lines = streamlab("run", write(tmp_path / "try.lua", program)).stdout.splitlines()
    assert lines[:2] == ["alice has 4 jobs", "3\t1\t3.5"] and lines[-1].endswith("\tann\t10")


def test_the_complete_worker_is_the_capstones_solution():
    solution = LABS / "24-reward-mail/solutions/sweeper.py"
    assert blocks("concepts.md", "python") == [solution.read_text()]


def test_the_chinese_worker_differs_only_in_its_comments():
    def code(page):
        [program] = blocks(page, "python")
        return re.sub(r"# .*", "", program)

    assert code("zh_CN/concepts.md") == code("concepts.md")


def test_the_failure_in_the_readme(tmp_path):
    [story] = blocks("../README.md", "text")
    write(tmp_path / "13-xclaim.lua", (LABS / "13-xclaim/mistakes/min-idle-5.lua").read_text())
    assert story in streamlab("check", 13, status=1, cwd=tmp_path).stdout
