"""Playing a transcript's commands over sockets, on a real Redis or on `streamlab serve`."""
import mmap
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from connection import Connection, split

START_MS = 1_700_000_000_000
UNIT_MS = {"": 1, "ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}
MAY_BLOCK = {b"XREAD", b"XREADGROUP", b"BLPOP", b"BRPOP", b"BLMOVE", b"WAIT", b"WAITAOF"}
MAY_EXPIRE = {b"EXPIRE", b"PEXPIRE", b"EXPIREAT", b"PEXPIREAT", b"SET", b"SETEX", b"PSETEX"}
DATABASES = [b"%d" % number for number in range(16)]
SETTINGS = [b"save", b"appendonly", b"appendfsync", b"stream-*"]
# In a line of MONITOR: a client's address, and a command that Connection.ask sent.
SENDER = re.compile(r"^(\+?[\d.]+ \[\d+) (?!lua)\S+\]")
OWN_COMMAND = re.compile(SENDER.pattern + ' "[A-Z][a-z]+"')


class Session(ABC):
    """One server and the named clients of one transcript."""

    control: Connection
    server: subprocess.Popen[bytes]

    def __init__(self, resp: int) -> None:
        """With `resp` 2 or 3, clients speak that version and replies show their types."""
        self.resp = resp
        self.clients: dict[str, Connection] = {}
        self.blocked: set[str] = set()
        self.has_claimed = False
        self.subscribers: set[str] = set()

    @abstractmethod
    def dial(self) -> socket.socket:
        """Opens a connection to the server."""

    @abstractmethod
    def simulate(self, verb: bytes, argument: bytes) -> None:
        """Plays SIM ADVANCE, CLOCK or RESTART."""

    def after(self, words: list[bytes]) -> None:
        """Waits for whatever a command, here in capitals, left running in the background."""

    def kill(self) -> None:
        self.server.kill()
        self.server.wait()

    def close(self) -> None:
        self.kill()
        self.control.sock.close()
        for name in list(self.clients):
            self.drop(name)

    def drop(self, name: str) -> None:
        self.clients.pop(name).sock.close()
        self.blocked.discard(name)
        self.subscribers.discard(name)

    def settle(self) -> None:
        """Lets the server's event loop finish all that is due."""
        self.control.ask(b"PING")

    def send(self, name: str, words: list[bytes]) -> list[str]:
        if name not in self.clients:
            self.clients[name] = Connection(self.dial(), typed=bool(self.resp))
            self.clients[name].ask(*([b"HELLO", b"3"] if self.resp == 3 else [b"PING"]))
        client, capitals = self.clients[name], [word.upper() for word in words]
        client.send(*words)
        if capitals[0].endswith((b"SUBSCRIBE", b"MONITOR")):
            self.subscribers.add(name)
        if capitals[0] in MAY_BLOCK and (capitals[0][:1] != b"X" or b"BLOCK" in capitals):
            self.settle()
            if not client.ready():
                self.settle()  # the first PONG may have overtaken the reply
            if not client.ready():
                self.blocked.add(name)
                self.has_claimed |= b"CLAIM" in capitals
                return ["(blocked)"]
        reply = client.read()
        self.after(capitals)
        return reply

    def command(self, name: str, text: str) -> list[str]:
        """The echo, the reply, then whatever that made clients receive."""
        lines, words = [f"{name}> {text}"], split(text)
        if words[0].upper() != b"SIM":
            lines += self.send(name, words)
        elif words[1].upper() == b"CRASH":
            self.drop(words[2].decode())
            self.settle()
            lines.append("OK")
        else:
            self.simulate(words[1].upper(), words[-1])
            lines.append("OK")
        if self.blocked or self.subscribers:
            self.settle()
        for other in sorted(self.blocked | self.subscribers):
            while self.clients[other].ready():
                self.blocked.discard(other)
                first, *rest = self.clients[other].read()
                if not OWN_COMMAND.match(first):
                    lines += [f"{other}<", SENDER.sub(r"\1 streamlab]", first), *rest]
        return lines


@cache
def redis_server() -> str:
    """The path of a Redis 8.8. Other releases answer differently."""
    name = os.path.expanduser(os.environ.get("REDIS_SERVER", "redis-server"))
    path = shutil.which(name)
    if not path or b" v=8.8." not in subprocess.check_output([path, "--version"]):
        sys.exit(f"'{name}' is not Redis 8.8. Set REDIS_SERVER, as docs/redis.md shows.")
    return os.path.abspath(path)


@cache
def clock_shim() -> bytes:
    """A library that makes Redis read its time from a file."""
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("clock.c"), Path(folder, "clock.so")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        return library.read_bytes()


def duration_ms(word: bytes) -> int:
    match = re.fullmatch(r"([-+]?\d+)(ms|s|m|h|)", word.decode())
    if not match:
        sys.exit(f"'{word.decode()}' is not a whole number of ms, s, m or h")
    return int(match[1]) * UNIT_MS[match[2]]


class RealRedis(Session):
    """The binary that REDIS_SERVER names, on a private socket and a virtual clock."""

    def __init__(self, resp: int = 0) -> None:
        super().__init__(resp)
        self.program = redis_server()
        self.folder = tempfile.TemporaryDirectory(prefix="redis")
        self.path = Path(self.folder.name)
        (self.path / "clock.so").write_bytes(clock_shim())
        with (self.path / "clock").open("w+b") as file:
            file.truncate(8)
            self.clock = mmap.mmap(file.fileno(), 8)
        self.set_time(START_MS)
        self.databases = {b"0"}
        self.keys_may_expire = self.may_persist = False
        self.start(["--save", ""])

    def start(self, settings: list[str]) -> None:
        self.server = subprocess.Popen(
            [self.program, "--port", "0", "--unixsocket", "sock",
             "--logfile", "log", "--enable-debug-command", "yes", "--hz", "100",
             "--crash-log-enabled", "no", *settings],  # writing that log can hang
            stdout=subprocess.PIPE, start_new_session=True,  # both for `kill`
            cwd=self.path, env={**os.environ, "LD_PRELOAD": str(self.path / "clock.so"),
                                "ORACLE_CLOCK": str(self.path / "clock")})
        while self.server.poll() is None:
            try:
                self.control = Connection(self.dial())
            except OSError:
                time.sleep(0.005)
                continue
            while self.control.ask(b"PING") != ["PONG"]:
                time.sleep(0.005)
            # Its own sweep for expired keys runs on real time; `advance` stands in for it.
            self.control.ask(b"DEBUG", b"SET-ACTIVE-EXPIRE", b"0")
            return
        raise ConnectionError("redis-server did not start:\n" + (self.path / "log").read_text())

    def dial(self) -> socket.socket:
        sock = socket.socket(socket.AF_UNIX)
        sock.connect(str(self.path / "sock"))
        return sock

    def kill(self) -> None:
        """Redis saves in a child process, which would live on and write in its folder. They share
        a pipe, which ends once they are all dead."""
        if self.server.returncode is None:
            os.killpg(self.server.pid, signal.SIGKILL)
            self.server.communicate()

    def close(self) -> None:
        super().close()
        self.folder.cleanup()

    def set_time(self, ms: int) -> None:
        self.now_ms = ms
        self.clock[:] = struct.pack("q", ms * 1000)

    def after(self, words: list[bytes]) -> None:
        self.keys_may_expire |= not MAY_EXPIRE.isdisjoint(words)
        if b"SELECT" in words or b"DB" in words:
            self.databases |= set(DATABASES) & set(words)
        self.may_persist |= b"APPENDONLY" in words or b"BGSAVE" in words
        if self.may_persist and words[0] in (b"CONFIG", b"BGSAVE", b"EXEC", b"FLUSHALL"):
            while re.search(r"(bgsave|rewrite)_(in_progress|scheduled):1",
                            self.control.ask(b"INFO", b"persistence")[0]):
                time.sleep(0.002)

    def pass_time(self, until_ms: int) -> None:
        """A CLAIM reader's alarm goes off by time alone, for all who wait on its key and even after
        it has left. So once there has been one, no millisecond is skipped while anyone waits."""
        while self.now_ms < until_ms:
            waiting = any(not self.clients[name].ready() for name in self.blocked)
            self.set_time(self.now_ms + 1 if waiting and self.has_claimed else until_ms)
            if self.has_claimed or waiting:
                self.settle()

    def each_key(self) -> Iterator[tuple[bytes, bytes]]:
        """A database and a key in it. The control connection is in that database meanwhile."""
        for database in self.databases:
            self.control.ask(b"SELECT", database)
            for key in self.control.ask_strings(b"KEYS", b"*"):
                yield database, key

    def advance(self, until_ms: int) -> None:
        deadlines = [(int(self.control.ask(b"PEXPIRETIME", key)[0].split()[1]), database, key)
                     for database, key in (self.each_key() if self.keys_may_expire else [])]
        for deadline_ms, database, key in sorted(deadlines):
            if 0 <= deadline_ms < until_ms:
                self.pass_time(deadline_ms + 1)
                self.control.ask(b"SELECT", database)
                self.control.ask(b"EXISTS", key)
        self.pass_time(until_ms)

    def restart(self) -> None:
        """SIGKILL, then a start with the same settings, as if they were in redis.conf."""
        pairs = [word.decode() for word in self.control.ask_strings(b"CONFIG", b"GET", *SETTINGS)]
        super().close()
        self.start([word if i % 2 else "--" + word for i, word in enumerate(pairs)])
        for _, key in self.each_key():
            self.control.ask(b"EXISTS", key)

    def simulate(self, verb: bytes, argument: bytes) -> None:
        if verb == b"RESTART":
            self.restart()
        elif verb == b"CLOCK" and duration_ms(argument) < 0:
            self.set_time(self.now_ms + duration_ms(argument))
        elif verb == b"ADVANCE":
            self.advance(self.now_ms + duration_ms(argument))
        else:
            sys.exit("a real Redis can play only SIM ADVANCE, CRASH, RESTART and a CLOCK step back")
