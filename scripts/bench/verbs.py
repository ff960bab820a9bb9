"""How long each verb keeps a person waiting."""
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from rig import BUILD, LABS, print_table, scratch, streamlab, timed

STUDENTS = 300


def first_solution(lab: Path) -> Path:
    return min(path for path in (lab / "solutions").iterdir() if path.suffix != ".py")


def make_class(folder: Path) -> None:
    """Right and wrong answers in turn, no two of them the same program."""
    lab = LABS / "13-xclaim"
    answers = sorted(lab.glob("solutions/*.lua")) * 2 + sorted(lab.glob("mistakes/*.lua"))
    for n in range(STUDENTS):
        (folder / f"student{n}").mkdir(parents=True)
        code = f"sim.sleep({n + 1})\n" + answers[n % len(answers)].read_text()
        (folder / f"student{n}" / "13-xclaim.lua").write_text(code)


def timings(folder: Path) -> Iterator[tuple[str, float]]:
    yield "Start-up (`--version`)", timed("--version")
    cycle = "XADD s * n 1\nXREADGROUP GROUP g c COUNT 1 STREAMS s >\n"
    (folder / "long.redis").write_text("XGROUP CREATE s g 0 MKSTREAM\n" + cycle * 50_000)
    yield "`run` a 100,000-line transcript", timed("run", folder / "long.redis")
    (folder / "played.redis").write_text(streamlab("run", folder / "long.redis")[1])
    yield "`test` it against its replies", timed("test", folder / "played.redis")

    labs = sorted(lab.parent for lab in LABS.glob("*/lab.lua"))
    checks = sorted((timed("check", lab, first_solution(lab)), lab.name) for lab in labs)
    yield "`check` a right answer: the median lab", checks[len(checks) // 2][0]
    in_lua = [seconds for seconds, name in checks if (LABS / name / "starter.lua").exists()]
    yield "`check` a right answer: the median code lab", in_lua[len(in_lua) // 2]
    yield f"`check` a right answer: the slowest lab, {checks[-1][1]}", checks[-1][0]
    starters = [(timed("check", lab, starter, status=1), lab.name)
                for lab in labs for starter in lab.glob("starter.*") if starter.suffix != ".py"]
    yield f"`check` a starter: the slowest lab, {max(starters)[1]}", max(starters)[0]
    polling = [(timed("check", answer.parents[1], answer, status=1), answer.parents[1].name)
               for answer in LABS.glob("*/mistakes/block-in-seconds.lua")]
    yield f"`check` an answer with `BLOCK 1`: the slowest lab, {max(polling)[1]}", max(polling)[0]
    eager = (LABS / "13-xclaim/solutions/xpending-xclaim.lua").read_text()
    (folder / "eager.lua").write_text(re.sub(r'"BLOCK", \d+', '"BLOCK", 10', eager))
    yield ("`check` a right answer to lab 13 with `BLOCK 10`",
           timed("check", 13, folder / "eager.lua"))

    workspace = folder / "workspace"
    yield "`start`", streamlab("start", workspace)[0]
    yield "`streamlab` in a new workspace", streamlab(cwd=workspace)[0]
    for lab in labs:
        shutil.copy(first_solution(lab), workspace / (lab.name + first_solution(lab).suffix))
    yield "`check` a finished workspace", streamlab("check", cwd=workspace)[0]
    yield "`streamlab` there, afterwards", timed(cwd=workspace)

    if (BUILD / "streamlab-view").exists():
        for suffix in ("png", "svg", "gif"):
            yield (f"`view --export` the XCLAIM demo as {suffix.upper()}",
                   timed("view", LABS / "demos" / "xclaim.lua", "--export", folder / f"a.{suffix}"))

    make_class(folder / "class")
    yield (f"`grade` {STUDENTS} distinct answers to lab 13",
           streamlab("grade", folder / "class", "--lab", 13, "--out", folder / "grades")[0])


def measure() -> None:
    # With a cache of its own, no verdict is known yet.
    with scratch() as folder, patch.dict(os.environ, XDG_CACHE_HOME=str(folder / "cache")):
        rows = ((verb, f"{seconds:.3f} s") for verb, seconds in timings(folder))
        print_table(("Verb", "Time"), rows)


def measure_viewer() -> None:
    program = BUILD / "scripts" / "bench" / "viewer"
    if program.exists():  # not in a headless build
        print(flush=True)
        # A paused window is measured on a display, if only a virtual one.
        virtual = "DISPLAY" not in os.environ and shutil.which("xvfb-run")
        subprocess.run(["xvfb-run", "-a", program] if virtual else [program], check=True)
