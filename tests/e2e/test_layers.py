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
            for path in sorted(SIM.rglob("*.[ch]")) if "node_modules" not in path.parts}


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


# Any other header in angle brackets counts as the system's. So do C's own signal.h, threads.h and
# time.h, and GLib's gstdio.h and glib-unix.h, which bring in POSIX.
STANDARD_C = """assert ctype errno float inttypes limits locale math setjmp stdalign stdarg
    stdatomic stdbool stddef stdint stdio stdlib string"""
LIBRARIES = """glib gio/gio jansson xxhash zip csv histedit lua lauxlib lualib lua5.1/lauxlib
    lua5.1/lualib cairo cairo-svg pango/pangocairo SDL gif_lib"""
INSIDE_LUA = "ldo llimits lprefix lstate ltable lvm"


def system_headers(text):
    portable = f"{STANDARD_C} {LIBRARIES} {INSIDE_LUA}".split()
    return [header for header in re.findall(r"^\s*#\s*include\s*<([^>]+)>", text, re.M)
            if header[:-2] not in portable]


def test_one_file_for_each_system_knows_it():
    texts = {path: (SIM / path).read_text() for path in includes()}
    assert [path for path, text in texts.items() if system_headers(text)] == [
        "base/os_linux.c", "web/engine/os.c"]
    assert [path for path, text in texts.items() if re.search('"/(proc|dev|sys)/', text)] == [
        "base/os_linux.c"]


def test_a_header_that_is_not_listed_is_the_systems():
    text = "#include <stdio.h>\n#include <fcntl.h>\n # include <glib/gstdio.h>\n"
    assert system_headers(text) == ["fcntl.h", "glib/gstdio.h"]
