"""How long a Python answer keeps a person waiting. STREAMLAB_PYTHON chooses the Python."""
import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from rig import LABS, print_table, scratch, streamlab, timed

STUDENTS = 300
LAB = LABS / "13-xclaim"


def make_class(folder: Path) -> None:
    """Right and wrong answers in turn, no two of them the same program."""
    right, wrong = sorted(LAB.glob("solutions/*.py")), sorted(LAB.glob("mistakes/*.py"))
    for n in range(STUDENTS):
        answers = wrong if n % 2 else right
        (folder / f"student{n}").mkdir(parents=True)
        code = f"import time\ntime.sleep({n + 1} / 1000)\n"
        code += answers[n // 2 % len(answers)].read_text()
        (folder / f"student{n}" / "13-xclaim.py").write_text(code)


def rows(folder: Path) -> Iterator[tuple[str, str]]:
    mistakes = sorted((streamlab("check", path.parents[1], path, status=1)[0],
                       f"{path.parents[1].name}/{path.name}")
                      for path in LABS.glob("*/mistakes/*.py"))
    yield (f"`check` a mistake: the median of {len(mistakes)}",
           f"{statistics.median(seconds for seconds, _ in mistakes):.2f} s")
    yield f"`check` a mistake: the slowest, {mistakes[-1][1]}", f"{mistakes[-1][0]:.2f} s"

    right = LAB / "solutions" / "xpending-xclaim.py"
    schedules = json.loads(streamlab("check", LAB, right, "--json")[1])["schedules"]
    yield (f"`check` a right answer to lab 13: {schedules} schedules",
           f"{timed('check', LAB, right):.2f} s")

    make_class(folder / "class")
    seconds = streamlab("grade", folder / "class", "--lab", 13, "--out", folder / "grades")[0]
    yield f"`grade` {STUDENTS} distinct answers to lab 13, half of them right", f"{seconds:.0f} s"


def measure() -> None:
    with scratch() as folder:
        print_table(("In Python", "Time"), rows(folder))
