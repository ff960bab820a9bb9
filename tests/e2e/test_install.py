"""Installing and packing the program under test."""
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest

from classroom import FILE, RIGHT
from kit import HEADLESS, PROGRAM, ROOT, streamlab, write

VERBS = re.findall(r"^  streamlab ([a-z]+)", streamlab("--help").stdout, re.MULTILINE)


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(*arguments):
    """Without building: `all` counts as done."""
    run("env", "-u", "MAKEFLAGS", "make", "--old-file=all", f"BUILD={Path(PROGRAM).parent}",
        f"HEADLESS={HEADLESS or ''}", *arguments)


def options_of(verb):
    return re.findall(r"^  (?:-., )?(--(?!help)[a-z-]+)", streamlab(verb, "--help").stdout, re.M)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    top = tmp_path_factory.mktemp("install")
    make("install", f"DESTDIR={top}/stage", "PREFIX=/opt/x")
    return (top / "stage/opt/x").rename(top / "moved 课程")


def test_it_works_from_any_folder(prefix, tmp_path):
    program = tmp_path / "link"
    program.symlink_to(prefix / "bin/streamlab")
    run(program, "start", "course", cwd=tmp_path)
    course = write(tmp_path / "course" / FILE, RIGHT).parent
    run(program, "check", "13", "--schedules", "10", cwd=course)
    run(program, "grade", ".", "--student", "me", "--lab", "13", "--schedules", "10", "--out", "r",
        cwd=course)
    assert "<style>" in (course / "r/index.html").read_text()
    if not HEADLESS:
        run(program, "view", "13", "--export", "x.png", cwd=course)
        assert (course / "x.png").read_bytes().startswith(b"\x89PNG")


def test_the_man_page_has_every_verb_and_option(prefix):
    page = (prefix / "share/man/man1/streamlab.1").read_text().replace("\\-", "-")
    sections = {part.split()[0]: part for part in page.split("\n.SS streamlab ")[1:]}
    assert list(sections) == VERBS and "grade" in VERBS
    for verb in VERBS:
        assert re.findall(r"^\.B (?:-., )?(--[a-z-]+)", sections[verb], re.M) == options_of(verb)


def test_completion(prefix):
    def complete(*words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_streamlab "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, prefix / "share/bash-completion/completions/streamlab",
                   prefix / "bin/streamlab", *words).split()
    assert complete("") == ["--help", "--version", *VERBS]
    assert complete("grade", "--") == ["--help", *options_of("grade")]
    assert complete("check", "13") == complete("grade", "in", "--lab", "13") == ["13-xclaim"]
    assert complete("pack", "--lab", "12", "13") == ["13-xclaim"]
    assert complete("grade", "") == complete("check", "13", "") == []


def test_uninstall_removes_only_what_was_installed(tmp_path):
    mine = [write(tmp_path / "bin/other", ""), write(tmp_path / "share/streamlab/labs/90/x", "")]
    make("install", f"PREFIX={tmp_path}")
    make("install", f"PREFIX={tmp_path}")
    assert os.access(tmp_path / "bin/streamlab", os.X_OK)
    make("uninstall", f"PREFIX={tmp_path}")
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == mine


def test_the_tarball_holds_the_source(tmp_path):
    make("dist", f"BUILD={tmp_path}")
    top = streamlab("--version").stdout.strip().replace(" ", "-")
    with tarfile.open(tmp_path / f"{top}.tar.gz") as tarball:
        assert tarball.getmember(f"{top}/scripts/setup").mode & 0o111
        names = {name.split("/")[1] for name in tarball.getnames()}
    assert {name for name in names if name[0] != "."} == {
        "Makefile", "README.md", "sim", "labs", "scripts", "assets", "tests", "docs"}
