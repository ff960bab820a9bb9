"""The includes under sim/ run the way that docs/architecture.md says."""
import re

import pytest

from kit import ROOT

SIM = ROOT / "sim"


def layers():
    """The folders of the table, from the lowest."""
    page = (ROOT / "docs/architecture.md").read_text()
    return re.findall(r"^\| `(\w+)/` \|", page, re.M)


def includes():
    """Each file under sim/, with the project's headers that it includes."""
    return {path.relative_to(SIM).as_posix():
            re.findall(r'^\s*#\s*include\s*"([^"]+)"', path.read_text(), re.M)
            for path in sorted(SIM.rglob("*.[ch]"))}


def folder(path):
    return path.split("/")[0]


def against_the_order(files, order):
    return [f"{path} includes {header}" for path, headers in files.items() for header in headers
            if folder(header) not in order[:order.index(folder(path)) + 1]]


def circles(files):
    """The sets of modules that all reach each other. A module is a .c file and its header."""
    uses = {}
    for path, headers in files.items():
        uses.setdefault(path[:-2], set()).update(header[:-2] for header in headers)
    reach = {}
    for module in uses:
        reach[module], new = set(), {module}
        while new:
            reach[module] |= new
            new = {used for each in new for used in uses.get(each, ())} - reach[module]
    return sorted({tuple(sorted(other for other in reached if module in reach.get(other, ())))
                   for module, reached in reach.items()})


def test_the_table_has_every_folder():
    assert sorted(layers()) == sorted({folder(path) for path in includes()})


def test_no_include_runs_against_the_layers():
    assert against_the_order(includes(), layers()) == []


def test_at_most_three_modules_include_each_other():
    assert [circle for circle in circles(includes()) if len(circle) > 3] == []


@pytest.mark.parametrize("inside, allowed", [
    ("model/store/private.h", ("model/store/",)),
    ("command/waiting/", ("command/waiting/", "command/waiters.c")),
])
def test_caches_stay_hidden(inside, allowed):
    users = [path for path, headers in includes().items()
             if any(header.startswith(inside) for header in headers)]
    assert users and [path for path in users if not path.startswith(allowed)] == []


def test_these_checks_can_fail():
    files = {"low/a.c": ["high/b.h"], "high/b.h": ["high/c.h"], "high/c.c": ["low/a.h"],
             "low/in/d.c": ["low/a.h", "../high/b.h"]}
    assert against_the_order(files, ["low", "high"]) == [
        "low/a.c includes high/b.h", "low/in/d.c includes ../high/b.h"]
    assert circles(files) == [("high/b", "high/c", "low/a"), ("low/in/d",)]


def test_only_the_os_files_include_the_system_headers():
    system = re.compile(r"#\s*include\s*<(sys/|arpa/|netinet/|linux/|"
                        r"(unistd|signal|ftw|dirent|poll|pthread|sched|termios|glib-unix)\.h)")
    users = [path for path in includes() if system.search((SIM / path).read_text())]
    assert users and [path for path in users
                      if not path.startswith(("base/os", "web/engine/os.c"))] == []
