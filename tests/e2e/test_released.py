"""What release 1.0.0 stored still opens: its lab folders, and its replay tokens, step for step."""
import hashlib
import re
import shutil

import pytest

from kit import LABS, RELEASED, streamlab, write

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


def edited_lab(folder, old, new):
    lab = shutil.copytree(RELEASED, folder / RELEASED.name)
    text = (lab / "lab.lua").read_text()
    assert old in text
    write(lab / "lab.lua", text.replace(old, new, 1))
    return lab


def story_of(lab):
    return streamlab("run", lab, RELEASED.parent / "reader.lua", "--trace", status=None).stdout


def failure_of(lab):
    told = streamlab("check", lab, RELEASED / "starter.lua", "--all", "--schedules", 20, status=1)
    return re.sub("Watch it.*", "", told.stdout)


FIRST_MODULES = {"cast", "check", "dead", "downstream", "insist", "ledger", "typed"}


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in (LABS / "lib").glob("*.lua")} - FIRST_MODULES))
def test_a_lab_keeps_a_module_whose_name_the_library_has_since_taken(tmp_path, name):
    lab = edited_lab(tmp_path, "local cast", f'assert(require("{name}") == "mine") local cast')
    write(lab / f"{name}.lua", 'return "mine"')
    assert failure_of(lab) == failure_of(RELEASED)


def test_a_labs_own_ledger_is_the_librarys_too(tmp_path):
    lab = shutil.copytree(RELEASED, tmp_path / RELEASED.name)
    shutil.copy(LABS / "lib/ledger.lua", lab)
    assert failure_of(lab) == failure_of(RELEASED)


@pytest.mark.parametrize("value", ["silence = 9000", "silence = { 1, 2 }", "steady = 3000",
                                   "customers = 3", 'pace = "most"'])
def test_a_lab_keeps_a_setting_whose_name_the_library_has_since_taken(tmp_path, value):
    lab = edited_lab(tmp_path, "setting = { ", f"setting = {{ {value}, ")
    assert story_of(lab) == story_of(RELEASED)
