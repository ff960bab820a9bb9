#!/usr/bin/env python3
"""Send seeded random commands to a real Redis 8.8 and to streamlab, and compare every reply.

REDIS_SERVER names the Redis. A difference is cut down to a short transcript with Redis's replies.
"""
import argparse
import difflib
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from connection import Connection
from generate import CLIENTS, Generator
from generate_failovers import FailoverGenerator
from replicated import ReplicatedRedis
from session import Session, redis_server

COMMANDS_PER_SEED = 1000
CORES = sorted(os.sched_getaffinity(0))
Script = list[tuple[str, str]]


class Served(Session):
    """`streamlab serve`, on a free port of the loopback interface."""

    def __init__(self, program: str, resp: int) -> None:
        super().__init__(resp)
        self.server = subprocess.Popen([program, "serve", "--port", "0", "--clock", "manual"],
                                       stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert self.server.stdout
        address = re.search(rb"127\.0\.0\.1:(\d+)", self.server.stdout.readline())
        assert address, "streamlab serve did not say where it listens"
        self.port = int(address[1])
        self.control = Connection(self.dial())

    def dial(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port))

    def simulate(self, verb: bytes, argument: bytes) -> None:
        self.control.ask(b"SIM", verb, argument)


def play(session: Session, script: Script) -> tuple[Script, list[str]]:
    """The commands that could be sent, which in a shortened script is not all, and the replies."""
    sent: Script = []
    lines = []
    with closing(session):
        for name, command in script:
            if command.startswith(("SIM HOLD", "SIM FAILOVER")) and not any(
                    earlier.startswith("SIM REPLICA") for _, earlier in sent):
                continue
            if name in session.blocked or (command.startswith("SIM CRASH")
                                           and command.split()[2] not in session.clients):
                continue
            sent.append((name, command))
            lines += session.command(name, command)
    return sent, lines


@dataclass
class Trial:
    program: str
    resp: int  # 2 or 3 compares over a socket, types included; 0 compares transcripts
    folder: Path
    generator: type[Generator]

    def streamlab(self, script: Script) -> list[str]:
        if self.resp:
            return play(Served(self.program, self.resp), script)[1]
        text = "".join(f"{name}> {command}\n" for name, command in script)
        done = subprocess.run([self.program, "run", "-"], input=text.encode(), check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return [line.rstrip() for line in done.stdout.decode().split("\n")[:-1]]

    def generate(self, seed: int) -> tuple[Script, list[str]]:
        generator = self.generator(seed, restarts=not self.resp)
        script, lines = generator.opening(), []
        with closing(ReplicatedRedis(self.resp)) as redis:
            for name, command in script:
                lines += redis.command(name, command)
            while len(script) < COMMANDS_PER_SEED:
                name, command = generator.next([name for name in CLIENTS if name in redis.clients],
                                               sorted(redis.blocked))
                try:
                    answer = redis.command(name, command)
                except ConnectionError:
                    # It has corrupted its own memory, so its earlier replies are suspect too.
                    print(f"  Seed {seed} is left out: Redis itself crashed", file=sys.stderr)
                    return [], []
                script.append((name, command))
                generator.learn(name, command, answer[1])
                lines += answer
        return script, lines

    def differing_part(self, script: Script, expected: list[str]) -> Script:
        """The script as far as the first reply that differs; empty if none does."""
        actual = self.streamlab(script)
        if actual == expected:
            return []
        same = next((i for i, (a, b) in enumerate(zip(actual, expected)) if a != b), len(actual))
        prompts = sum(bool(re.match(r"[a-z]*> ", line)) for line in expected[:same + 1])
        return script[:max(1, prompts)]

    def shrink(self, script: Script) -> Script:
        size = len(script)
        while size > 1:
            size = (size + 1) // 2
            for start in reversed(range(0, len(script) - 1, size)):
                shorter = script[:start] + script[min(start + size, len(script) - 1):]
                with suppress(ConnectionError):  # Redis itself crashed
                    played = play(ReplicatedRedis(self.resp), shorter)
                    script = self.differing_part(*played) or script
        return script

    def run(self, seed: int) -> tuple[int, str]:
        """How many commands were compared, and what differed, if anything."""
        # The recorder and its Redis take turns, which is much quicker on one core than across two.
        os.sched_setaffinity(0, [CORES[os.getpid() % len(CORES)]])
        whole, expected = self.generate(seed)
        script = self.differing_part(whole, expected) if whole else []
        if not script:
            return len(whole), ""
        script = self.shrink(script)
        script, expected = play(ReplicatedRedis(self.resp), script)
        path = self.folder / f"seed-{seed}.redis"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(line + "\n" for line in expected), "utf-8")
        diff = difflib.unified_diff(expected, self.streamlab(script), "Redis", "streamlab", n=2,
                                    lineterm="")
        return len(whole), "\n".join([f"Seed {seed} differs: {path}", *diff])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the streamlab to test")
    parser.add_argument("--commands", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    parser.add_argument("--resp", type=int, choices=[2, 3], default=0,
                        help="go through `streamlab serve`, and compare RESP types too")
    parser.add_argument("--replica", action="store_true",
                        help="with a replica that lags, failovers, WAIT and maxmemory")
    parser.add_argument("--jobs", type=int, default=len(CORES))
    parser.add_argument("--keep", type=Path, default=Path("build/conformance"),
                        help="the folder for the transcripts of differences")
    options = parser.parse_args()
    trial = Trial(options.program, options.resp, options.keep,
                  FailoverGenerator if options.replica else Generator)
    redis_server()
    seeds = range(options.seed, options.seed - (-options.commands // COMMANDS_PER_SEED))
    commands = differences = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for done, (count, report) in enumerate(pool.map(trial.run, seeds), 1):
            commands += count
            if report:
                differences += 1
                print(report, flush=True)
            if done % 100 == 0:
                print(f"  {commands:,} commands", file=sys.stderr)
    print(f"{commands:,} commands from seed {options.seed}"
          f"{f' over RESP{options.resp}' if options.resp else ''}"
          f"{' with a replica' if options.replica else ''}: "
          f"{differences} of {len(seeds)} seeds differ.")
    return differences > 0


if __name__ == "__main__":
    sys.exit(main())
