#!/usr/bin/env python3
"""Builds a Gradescope autograder: a zip with streamlab's source, the labs to grade, and the two
scripts that Gradescope runs. Run make first."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAM = os.environ.get("STREAMLAB", str(ROOT / "build" / "streamlab"))
KIT = ["Makefile", "sim", "labs", "scripts", "assets/report.html", "assets/report.css"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="+", metavar="LAB", help="a number, a name or a folder")
    parser.add_argument("--out", type=Path, default=Path("autograder.zip"), metavar="ZIP")
    parser.add_argument("--seed", default="1", metavar="N")
    parser.add_argument("--visibility", default="visible", help="when students see each check",
                        choices=["visible", "hidden", "after_due_date", "after_published"])
    return parser.parse_args()


def total_points(labs: list[str], seed: str) -> int:
    """Grades an empty submission, so that a wrong name or a broken lab shows now."""
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run([PROGRAM, "grade", empty, "--student", "s", "--seed", seed,
                               "--out", f"{empty}/out", "--lab", *labs], stdout=subprocess.DEVNULL)
        if done.returncode:
            sys.exit(done.returncode)
        return int(json.loads(Path(empty, "out/students/s/result.json").read_bytes())["max_total"])


def files_under(top: Path, name: str) -> dict[str, Path]:
    """By their names in the zip."""
    paths = sorted(top.rglob("*")) if top.is_dir() else [top]
    return {str(name / path.relative_to(top)): path for path in paths if path.is_file()
            and not any(part.startswith((".", "__", "node_modules"))
                        for part in path.relative_to(top).parts)}


def main() -> None:
    given = parse_arguments()
    points = total_points(given.labs, given.seed)
    files = {"setup.sh": HERE / "setup.sh", "run_autograder": HERE / "run_autograder.py"}
    for name in KIT:
        files |= files_under(ROOT / name, f"streamlab/{name}")
    labs = []
    for number, lab in enumerate(given.labs):
        if Path(lab).is_dir():
            folder = f"labs/{number}/{Path(os.path.abspath(lab)).name}"
            files |= files_under(Path(lab), folder)
            lab = folder
        labs.append(lab)

    settings = {"labs": labs, "seed": given.seed, "visibility": given.visibility}
    with zipfile.ZipFile(given.out, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for name, path in files.items():
            bundle.write(path, name)
        bundle.writestr("settings.json", json.dumps(settings, indent=2) + "\n")
    print(f"Upload {given.out} under Configure Autograder, and set its points to {points}.")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        print(f"{error.filename}: {error.strerror}.", file=sys.stderr)
        sys.exit(2)
