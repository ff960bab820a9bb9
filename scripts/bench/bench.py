"""Measures streamlab, and prints the tables of docs/performance.md.

    bench.py [beside | growth | verbs | python | viewer | web]...

`beside` needs Redis 8.8: REDIS_SERVER names its binary. `web` needs micromamba or conda.
"""
import os
import shutil
import subprocess
import sys

import beside
import growth
import python
import verbs


def measure_beside() -> None:
    redis = shutil.which(os.path.expanduser(os.environ.get("REDIS_SERVER") or "redis-server"))
    version = subprocess.check_output([redis, "--version"], text=True) if redis else ""
    if redis and " v=8.8." in version:
        beside.measure(redis)
    else:
        print("Not measured beside Redis: set REDIS_SERVER to a redis-server 8.8, as "
              "docs/performance.md describes.", file=sys.stderr)


def measure_web() -> None:
    if any(shutil.which(name) for name in ("micromamba", "mamba", "conda")):
        subprocess.run(["make", "--no-print-directory", "bench-web"], check=True)
    else:
        print("Not measured in a browser: that build needs micromamba or conda, as docs/web.md "
              "describes.", file=sys.stderr)


PARTS = {"beside": measure_beside, "growth": growth.measure, "verbs": verbs.measure,
         "python": python.measure, "viewer": verbs.measure_viewer, "web": measure_web}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
