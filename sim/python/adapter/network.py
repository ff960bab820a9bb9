"""Sockets that lead to the model whatever their address, and the ways to wait for them."""
import errno
import select
import selectors
import socket
import ssl
from collections.abc import Iterable
from typing import Any

import student
import waiting
import wire

FIRST_DESCRIPTOR = 1000  # above any real one
SPINS_PER_MS = 100
_inboxes: dict[int, wire.Inbox] = {}  # by descriptor
twins: dict[int, wire.Inbox] = {}  # where what is written to one end of a socketpair arrives
_PEEK, _DONT_WAIT = int(socket.MSG_PEEK), int(socket.MSG_DONTWAIT)


class Socket:
    def __init__(self, family: int = socket.AF_INET, type: int = socket.SOCK_STREAM,
                 proto: int = 0, fileno: None = None) -> None:
        self.family, self.type, self.proto = family, type, proto
        self.inbox = wire.Inbox()
        self._timeout = socket.getdefaulttimeout()
        self._descriptor = FIRST_DESCRIPTOR
        while self._descriptor in _inboxes:
            self._descriptor += 1
        _inboxes[self._descriptor] = self.inbox

    def connect(self, address: object) -> None:
        wire.open_channel(self.inbox)

    def connect_ex(self, address: object) -> int:
        self.connect(address)
        return 0

    def send(self, data: bytes, flags: int = 0) -> int:
        if self._descriptor < 0:
            raise OSError(errno.EBADF, "Bad file descriptor")
        if self._descriptor in twins:
            twins[self._descriptor].data += data
        elif not self.inbox.channel:
            raise OSError(errno.ENOTCONN, "Transport endpoint is not connected")
        elif not self.inbox.end:
            wire.put(b"W", self.inbox.channel, student.line(), bytes(data))
        return len(data)

    sendall = send

    def sendmsg(self, buffers: Iterable[bytes], *rest: object) -> int:
        return self.send(b"".join(buffers))

    def recv(self, size: int, flags: int = 0) -> bytes:
        inbox = self.inbox
        if not inbox.data and not inbox.end:
            if self._timeout == 0 or flags & _DONT_WAIT:
                raise BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")
            if not waiting.wait(inbox.is_readable, self._timeout):
                raise socket.timeout("timed out")
        data = inbox.data[:size]
        if not flags & _PEEK:
            inbox.data = inbox.data[size:]
        return data

    def recv_into(self, buffer: Any, size: int = 0, flags: int = 0) -> int:
        data = self.recv(size or len(buffer), flags)
        buffer[:len(data)] = data
        return len(data)

    def shutdown(self, how: int) -> None:
        if how != socket.SHUT_WR:
            wire.close_channel(self.inbox)
            self.inbox.end = b"C"

    def close(self) -> None:
        if self._descriptor >= 0:
            self.shutdown(socket.SHUT_RDWR)
            del _inboxes[self._descriptor]
            twins.pop(self._descriptor, None)
            self._descriptor = -1

    __del__ = close

    def __enter__(self) -> "Socket":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def fileno(self) -> int:
        return self._descriptor

    def settimeout(self, seconds: float | None) -> None:
        self._timeout = seconds

    def gettimeout(self) -> float | None:
        return self._timeout

    def setblocking(self, blocks: bool) -> None:
        self._timeout = None if blocks else 0

    def getpeername(self) -> tuple[str, int]:
        return ("127.0.0.1", 6379)

    def getsockname(self) -> tuple[str, int]:
        return ("127.0.0.1", 40000 + self._descriptor)

    def setsockopt(self, *option: object) -> None:
        pass

    def getsockopt(self, *option: object) -> int:
        return 0

    def bind(self, *address: object) -> None:
        student.stop("socket.bind cannot be used in a lab: a worker only connects to Redis.")


def _inbox_of(file: Any) -> wire.Inbox:
    inbox = _inboxes.get(file if isinstance(file, int) else file.fileno())
    if inbox is None:
        student.stop("select can only wait for sockets in a lab, where time is virtual.")
    return inbox


def socketpair(*kind: object) -> tuple[Socket, Socket]:
    one, other = Socket(), Socket()
    twins.update({one.fileno(): other.inbox, other.fileno(): one.inbox})
    return one, other


def _select(readers: Iterable[Any], writers: Iterable[Any], broken: Iterable[Any],
            timeout: float | None = None) -> tuple[list[Any], list[Any], list[Any]]:
    watched, writable = [(file, _inbox_of(file)) for file in readers], list(writers)

    def readable() -> list[Any]:
        return [file for file, inbox in watched if inbox.is_readable()]
    waiting.wait(lambda: writable or readable(), timeout)
    return readable(), writable, []


class Poll:
    def __init__(self) -> None:
        self._masks: dict[int, int] = {}

    def register(self, file: Any, mask: int = select.POLLIN | select.POLLOUT) -> None:
        self._masks[file if isinstance(file, int) else file.fileno()] = mask

    modify = register

    def unregister(self, file: Any) -> None:
        del self._masks[file if isinstance(file, int) else file.fileno()]

    def poll(self, ms: float | None = None) -> list[tuple[int, int]]:
        readable, writable, _ = _select(
            [file for file, mask in self._masks.items() if mask & select.POLLIN],
            [file for file, mask in self._masks.items() if mask & select.POLLOUT],
            [], None if ms is None or ms < 0 else ms / 1000)
        return [(file, select.POLLIN * (file in readable) | select.POLLOUT * (file in writable))
                for file in self._masks if file in readable or file in writable]


class Selector(selectors.SelectSelector):
    """What asyncio waits in."""
    _spins = 0

    def _select(self, readers: set[int], writers: set[int], broken: Any,
                timeout: float | None) -> tuple[list[Any], list[Any], list[Any]]:
        # A task that goes round `await asyncio.sleep(0)` must not stop the clock for the others.
        self._spins = self._spins + 1 if timeout == 0 else 0
        if self._spins > SPINS_PER_MS:
            self._spins, timeout = 0, 0.001
        return _select(sorted(readers), sorted(writers), broken, timeout)


def getaddrinfo(host: object, port: Any, *more: object, **named: object) -> list[Any]:
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("127.0.0.1", port))]


def install() -> None:
    vars(socket).update(socket=Socket, socketpair=socketpair, getaddrinfo=getaddrinfo,
                        gethostbyname=lambda host: "127.0.0.1")
    vars(select).update(select=_select, poll=Poll)
    vars(selectors).update(DefaultSelector=Selector, SelectSelector=Selector,
                           PollSelector=Selector, EpollSelector=Selector)
    # rediss:// reaches the model too, and there is nothing to encrypt or to verify.
    setattr(ssl.SSLContext, "wrap_socket", lambda context, plain, *more, **named: plain)
    for name in ("load_default_certs", "load_verify_locations", "load_cert_chain"):
        setattr(ssl.SSLContext, name, lambda *files, **named: None)
