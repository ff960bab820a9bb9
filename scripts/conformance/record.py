#!/usr/bin/env python3
"""Play transcripts on a real Redis whose clock is virtual, and print what it answers.

REDIS_SERVER names the binary, which should be Redis 8.8. Each file gets a new server.
"""
import argparse
import re
import sys
from contextlib import closing
from pathlib import Path

from connection import split
from replicated import ReplicatedRedis

PROMPT = re.compile(r"([A-Za-z][\w.:-]*)?> ?(.*)")


def record(text: str) -> str:
    lines = [line.rstrip() for line in text.splitlines()]
    prompted = any(PROMPT.match(line) for line in lines)
    out = []
    with closing(ReplicatedRedis()) as redis:
        for line in lines:
            match = PROMPT.match(line)
            if not line or line.startswith(("#", "//")):
                out.append(line)
            elif match or not prompted:
                name, command = (match[1] or "", match[2].strip()) if match else ("", line.strip())
                words = split(command)
                if words and name in redis.blocked and words[0].upper() != b"SIM":
                    sys.exit(f"'{name}' is blocked and cannot send: {command}")
                if words:
                    out += redis.command(name, command)
    return "".join(line + "\n" for line in out)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true", help="put Redis's replies in each file")
    mode.add_argument("--check", action="store_true", help="list the files whose replies differ")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    differ = False
    for path in options.files:
        before = path.read_text("utf-8")
        after = record(before)
        if options.write:
            path.write_text(after, "utf-8")
        elif not options.check:
            sys.stdout.write(after)
        elif after != before:
            differ = True
            print(path)
    return differ


if __name__ == "__main__":
    sys.exit(main())
