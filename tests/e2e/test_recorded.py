"""Everything that records what it should do: transcripts, labs, demos and the docs' examples."""
import re

import pytest

from kit import LABS, ROOT, SANITIZED, streamlab, verdict_of

PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
         if page.exists() and "```redis" in page.read_text()]
COURSE = sorted(lab.parent for lab in LABS.glob("*/lab.lua"))
# Under the sanitizers a whole search is slow, and runs no code that its beginning does not.
WHOLE_LABS = [lab for lab in COURSE
              if not (SANITIZED and (lab / "starter.lua").exists()) or lab.name.startswith("18")]
RECORDS = [*ROOT.glob("tests/transcripts/**/*.redis"), *LABS.glob("demos/*.lua"),
           *WHOLE_LABS, *PAGES]


@pytest.mark.parametrize("path", sorted(str(path.relative_to(ROOT)) for path in RECORDS))
def test_it_does_what_it_records(path):
    *outcomes, total = streamlab("test", path).stdout.splitlines()
    assert [line for line in outcomes if not line.startswith("ok ")] == []
    assert total.endswith(" passed, 0 failed")


@pytest.mark.parametrize("lab", sorted(path.parent.name for path in LABS.glob("*/starter.lua")))
def test_a_solution_passes_on_another_seed(lab):
    for solution in (LABS / lab / "solutions").glob("*.lua"):
        assert verdict_of(lab, solution, "--seed", 2, "--schedules", 200)["passed"], solution.name


def fails(verdict, name):
    return any(check["name"] == name and check["judged"] and not check["passed"]
               for check in verdict["checks"])


@pytest.mark.parametrize("lab", sorted(path.parent.name for path in LABS.glob("*/starter.lua")))
def test_a_known_mistake_is_caught_by_a_directed_schedule_or_on_another_seed(lab):
    for mistake in (LABS / lab / "mistakes").iterdir():
        named = re.match(r"(?:--|#) fails: ([\w-]+)", mistake.read_text("utf-8"))[1]
        assert (fails(verdict_of(lab, mistake, "--schedules", 1), named)
                or fails(verdict_of(lab, mistake, "--seed", 2), named)), mistake.name
