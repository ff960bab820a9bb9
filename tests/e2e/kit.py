"""What every end-to-end test needs: the program under test and a way to run it."""
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LABS = ROOT / "labs"
RELEASED = ROOT / "tests" / "released" / "13-xclaim"  # the lab as release 1.0.0 had it
PROGRAM = os.environ.get("STREAMLAB", str(ROOT / "build" / "streamlab"))
HEADLESS = bool(os.environ.get("HEADLESS"))
SANITIZED = bool(os.environ.get("SANITIZE"))

# A sanitizer's report must not pass for "the work under test is wrong".
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"
# The tests read English, whatever the locale of whoever runs them.
os.environ["STREAMLAB_LANG"] = "en"


def streamlab(*args, status=0, cwd=ROOT, stdin="", env=None):
    """Runs the program, asserts its exit status (None: 0 or 1), and returns the process."""
    done = subprocess.run([PROGRAM, *map(str, args)], cwd=cwd, input=stdin, encoding="utf-8",
                          capture_output=True, env={**os.environ, **(env or {})}, timeout=1200)
    assert done.returncode in ((0, 1) if status is None else (status,)), \
        done.stdout[-3000:] + done.stderr[-3000:]
    return done


def without_echo(message):
    """An error quotes the line that it is about, so words found there prove nothing."""
    return re.sub(r"(?m)^ *\d+ \| .*$", "", message)


def verdict_of(lab, answer, *options):
    """What `check --json` says, whether the answer passes or fails."""
    return json.loads(streamlab("check", lab, answer, "--json", *options, status=None).stdout)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
