#!/usr/bin/env python3
"""Gradescope runs this for each submission. It grades the files as one student's, and writes the
marks as results.json."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# Gradescope runs a copy, /autograder/run_autograder, of the one in /autograder/source.
HERE = Path(__file__).resolve().parent
TOP = HERE.parent if HERE.name == "source" else HERE
SOURCE = TOP / "source"

Json = dict[str, Any]


def explain(check: Json) -> str:
    if check["passed"]:
        if check["score"] == check["max_score"]:
            return ""
        return ("No points yet: they begin once the work gets done, and a check passes that the "
                "starter fails.")
    parts = [check.get("message"), check.get("diff"), "\n".join(check.get("story", [])),
             "hint" in check and f"Hint: {check['hint']}",
             "watch" in check and f"Watch it: {check['watch']}"]
    return "\n\n".join(part.rstrip() for part in parts if part)


def tests_of(mark: Json, visibility: str) -> list[Json]:
    """A test for each check; or one, always shown, that says why there was nothing to check."""
    checks = mark.get("checks", [{**mark, "title": "submission", "message": mark.get("note")}])
    return [{"name": f"{mark['lab']}: {check['title']}",
             "score": check["score"],
             "max_score": check["max_score"],
             "status": "passed" if check["passed"] else "failed",
             "output": explain(check),
             "output_format": "text",
             "visibility": visibility if "checks" in mark else "visible"} for check in checks]


def results_of(student: Json, visibility: str) -> Json:
    notes = [f"{mark['lab']}: {mark['note']}" for mark in student["labs"] if "note" in mark]
    notes.append(f"Graded by streamlab {student['version']}.")
    if student["total"] is None:  # A zero would pass for the student's.
        notes.insert(0, "This submission has no score yet. Mend what is said below and submit "
                        "again, or tell your teacher.")
        return {"output": "\n".join(notes), "output_format": "text"}
    return {"score": student["total"],
            "output": "\n".join(notes),
            "output_format": "text",
            "tests": [test for mark in student["labs"] for test in tests_of(mark, visibility)]}


def main() -> int:
    settings = json.loads((SOURCE / "settings.json").read_bytes())
    with tempfile.TemporaryDirectory() as out:
        # One lab at a time: a container sees all of its host's cores but has little memory.
        done = subprocess.run([str(SOURCE / "streamlab/build/streamlab"), "grade",
                               str(TOP / "submission"), "--student", "s", "--jobs", "1",
                               "--seed", settings["seed"], "--out", out,
                               "--lab", *settings["labs"]],
                              cwd=SOURCE, stderr=subprocess.PIPE, encoding="utf-8")
        if done.returncode == 0:
            student = json.loads(Path(out, "students/s/result.json").read_bytes())
            results = results_of(student, settings["visibility"])
        else:  # No score: a zero would pass for the student's.
            results = {"output": f"The autograder failed. Tell your teacher.\n{done.stderr}",
                       "output_format": "text"}
    (TOP / "results").mkdir(exist_ok=True)
    (TOP / "results/results.json").write_text(json.dumps(results, indent=2) + "\n")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
