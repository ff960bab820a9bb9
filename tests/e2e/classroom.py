"""What the tests of grading share: answers, downloads, and a way to grade them."""
import csv
import io
import json
import zipfile

from kit import LABS, streamlab, write

LAB = "13-xclaim"
FILE = f"{LAB}.lua"
RIGHT = sorted((LABS / LAB / "solutions").glob("*.lua"))[0].read_text()
# The tests grade with few schedules, and it takes a longer search to find the one left out.
MISTAKES = [path.read_text() for path in sorted((LABS / LAB / "mistakes").glob("*.lua"))
            if path.stem != "only-when-idle"]
NOTHING = "-- does nothing\n"
STARTER = (LABS / LAB / "starter.lua").read_text()


def zipped(files):
    """The bytes of a zip of {name or ZipInfo: text or bytes}."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def folder(path, files):
    for name, content in files.items():
        write(path / name, content)
    return path


def contents(path):
    return {str(p.relative_to(path)): p.read_bytes() for p in path.rglob("*") if p.is_file()}


class Graded:
    """Grades a download on few schedules, and reads the report back."""

    def __init__(self, submissions, out, *options, labs=(LAB,), status=0):
        self.out = out
        self.stdout = streamlab("grade", submissions, "--lab", *labs, "--out", out,
                                "--schedules", 10, *options, status=status).stdout
        self.rows = list(csv.reader(io.StringIO((out / "grades.csv").read_text())))
        self.index = (out / "index.html").read_text()
        results = (json.loads(path.read_text()) for path in out.glob("students/*/result.json"))
        self.students = {result["student"]: result for result in results}
        assert len(self.students) == len(self.rows) - 1

    def mark(self, student, lab=0):
        return self.students[student]["labs"][lab]

    def scores(self):
        """For each student, the cells of grades.csv before the total."""
        return {row[0]: ",".join(row[1:-1]) for row in self.rows[1:]}

    def outcomes(self):
        """For each student, the first lab's "passed", "failed", or why it was not checked."""
        marks = {name: self.mark(name) for name in self.students}
        return {name: "passed" if mark["passed"] else mark["state"].replace("graded", "failed")
                for name, mark in marks.items()}
