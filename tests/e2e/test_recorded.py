"""Everything that records what it should do: transcripts, labs, demos and the docs' examples."""
import json
import re

import pytest

from kit import LABS, ROOT, streamlab

PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
         if page.exists() and "```redis" in page.read_text()]
RECORDS = [*ROOT.glob("tests/transcripts/**/*.redis"), *LABS.glob("demos/*.lua"),
           *(lab.parent for lab in LABS.glob("*/lab.lua")), *PAGES]


@pytest.mark.parametrize("path", sorted(str(path.relative_to(ROOT)) for path in RECORDS))
def test_it_does_what_it_records(path):
    *outcomes, total = streamlab("test", path).stdout.splitlines()
    assert [line for line in outcomes if not line.startswith("ok ")] == []
    assert total.endswith(" passed, 0 failed")


@pytest.mark.parametrize("lab", sorted(path.parent.name for path in LABS.glob("*/starter.lua")))
def test_a_known_mistake_is_caught_without_exploring(lab):
    for mistake in (LABS / lab / "mistakes").iterdir():
        named = re.match(r"(?:--|#) fails: ([\w-]+)", mistake.read_text("utf-8"))[1]
        done = streamlab("check", lab, mistake, "--schedules", 1, "--json", status=1)
        passed = {check["name"]: check["passed"] for check in json.loads(done.stdout)["checks"]}
        assert not passed[named], mistake.name
