"""A real Redis with a real replica, whose link runs through a proxy that holds bytes back."""
import re
import select
import socket
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing

from connection import Connection
from session import SETTINGS, RealRedis, duration_ms

# Neither may give up on the other, or write by itself, however the virtual clock jumps.
PATIENT = b"""repl-timeout 2000000000 repl-ping-replica-period 2000000000 repl-rdb-channel no
    repl-diskless-sync-delay 0""".split()
REAL_PATIENCE_S = 20
GETACK = b"*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n"


def figure(redis: RealRedis, name: str) -> str:
    match = re.search(rf"{name}[:=](\w+)", redis.control.ask(b"INFO", b"replication")[0])
    return match[1] if match else ""


def offset(redis: RealRedis) -> int:
    return int(figure(redis, "master_repl_offset"))


def repeat_until(is_done: Callable[[], bool], work: Callable[[], None] = lambda: None) -> None:
    deadline = time.monotonic() + REAL_PATIENCE_S
    while not is_done():
        if time.monotonic() > deadline:
            raise ConnectionError("the replica does not follow its primary")
        work()


class Proxy:
    """Passes on the first full copy as it comes, and after that only what it is told to."""

    def __init__(self, primary: RealRedis, replica: RealRedis) -> None:
        self.primary, self.replica = primary, replica
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(REAL_PATIENCE_S)
            replica.control.ask(b"REPLICAOF", b"127.0.0.1", b"%d" % listener.getsockname()[1])
            self.down = listener.accept()[0]
        self.down.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.up = primary.dial()
        repeat_until(lambda: figure(replica, "master_link_status") == "up"
                     and figure(primary, r"online,offset") != "", self.pump)
        self.taken = self.passed = offset(replica)
        self.held: deque[tuple[int, bytes]] = deque()  # when each part is due, and the part
        self.acknowledge()

    def pump(self) -> None:
        for source in select.select([self.up, self.down], [], [], 0.002)[0]:
            (self.down if source is self.up else self.up).sendall(source.recv(1 << 16))

    def close(self) -> None:
        self.up.close()
        self.down.close()

    def take(self, due_ms: int) -> None:
        """Holds all that the primary has sent since the last call."""
        if length := offset(self.primary) - self.taken:
            part = self.up.recv(length, socket.MSG_WAITALL)
            # A WAIT asks for a report. The proxy makes those unasked, so no write waits behind it.
            self.held.append((0 if part == GETACK else due_ms, part))
            self.taken += length

    def release(self, now_ms: int) -> None:
        if not self.held or self.held[0][0] > now_ms:
            return
        while self.held and self.held[0][0] <= now_ms:
            part = self.held.popleft()[1]
            self.down.sendall(part)
            self.passed += len(part)
        repeat_until(lambda: offset(self.replica) == self.passed)
        self.acknowledge()

    def acknowledge(self) -> None:
        """The replica's own reports come on a real timer, so the proxy makes them in its place."""
        Connection(self.up).send(b"REPLCONF", b"ACK", b"%d" % self.passed)
        repeat_until(lambda: figure(self.primary, "online,offset") == str(self.passed))
        self.primary.settle()


class ReplicatedRedis(RealRedis):
    """Also plays SIM REPLICA, HOLD and FAILOVER."""

    def __init__(self, resp: int = 0) -> None:
        self.proxy: Proxy | None = None
        self.replicas = ExitStack()  # closes each, even one that never got to follow
        self.lag_ms = self.held_until_ms = 0
        super().__init__(resp)

    def close(self) -> None:
        with self.replicas:
            if self.proxy:
                self.proxy.close()
            super().close()

    def new_replica(self) -> RealRedis:
        return self.replicas.enter_context(closing(RealRedis()))

    def set_time(self, ms: int) -> None:
        super().set_time(ms)
        if self.proxy:
            self.proxy.replica.set_time(ms)

    def share_settings(self, replica: RealRedis) -> None:
        settings = self.control.ask_strings(b"CONFIG", b"GET", *SETTINGS, b"maxmemory")
        replica.control.ask(b"CONFIG", b"SET", *settings)
        replica.after([b"CONFIG", b"APPENDONLY"])

    def connect(self, replica: RealRedis) -> None:
        for redis in (self, replica):
            redis.control.ask(b"CONFIG", b"SET", *PATIENT)
        replica.set_time(self.now_ms)
        self.share_settings(replica)
        self.proxy = Proxy(self, replica)

    def after(self, words: list[bytes]) -> None:
        super().after(words)
        if self.proxy and words[0] == b"CONFIG":
            self.share_settings(self.proxy.replica)

    def replicate(self) -> None:
        if self.proxy:
            self.proxy.take(self.now_ms + self.lag_ms)
            if self.now_ms >= self.held_until_ms:
                self.proxy.release(self.now_ms)

    def send(self, name: str, words: list[bytes]) -> list[str]:
        reply = super().send(name, words)
        self.replicate()
        return reply

    def pass_time(self, until_ms: int) -> None:
        """One millisecond at a time while anything is on its way, or might be sent."""
        self.replicate()
        while self.now_ms < until_ms:
            is_busy = self.proxy and (self.proxy.held or self.blocked)
            super().pass_time(self.now_ms + 1 if is_busy else until_ms)
            self.replicate()

    def fail_over(self, proxy: Proxy) -> None:
        """The two change places, and the dead one makes way for a new replica."""
        dead = proxy.replica
        proxy.close()
        self.proxy, self.held_until_ms = None, 0
        for name in list(self.clients):
            self.drop(name)
        for part in ("server", "control", "folder", "path", "clock"):
            vars(self)[part], vars(dead)[part] = vars(dead)[part], vars(self)[part]
        self.replicas.close()
        self.control.ask(b"REPLICAOF", b"NO", b"ONE")
        self.keys_may_expire = True
        self.control.ask(b"SCAN", b"0", b"COUNT", b"1000000")  # removes the keys that have expired
        self.connect(self.new_replica())

    def simulate(self, verb: bytes, argument: bytes) -> None:
        if verb == b"REPLICA":
            self.lag_ms = duration_ms(argument)
            if not self.proxy:
                self.connect(self.new_replica())
        elif verb == b"HOLD":
            self.held_until_ms = max(self.held_until_ms, self.now_ms + duration_ms(argument))
        elif verb == b"FAILOVER" and self.proxy:
            self.fail_over(self.proxy)
        elif verb == b"RESTART" and self.proxy:
            if self.lag_ms or self.held_until_ms > self.now_ms:
                sys.exit("a real Redis with a replica can play SIM RESTART only with no lag")
            self.proxy.close()
            self.restart()
            self.connect(self.proxy.replica)
        else:
            super().simulate(verb, argument)
            self.replicate()
