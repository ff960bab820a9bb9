"""The records that pass between streamlab and this process. docs/adapters.md describes them."""
import os
import struct

HEAD = struct.Struct("<cxHIq")  # kind, channel, length of the payload, number
READ_CLOCK, READ_SEED = 1, 2

descriptor = 3
now_ms = 0
seed = 0
facts_read = 0  # in this turn
steps = 0  # loop rounds and calls in the student's code, in this turn

_unsent: list[bytes] = []
_received = b""
_position = 0
_exit = os._exit


class Inbox:
    """What has come in on one channel: a connection, a service call or a timer."""
    __slots__ = ("channel", "data", "end")

    def __init__(self) -> None:
        self.channel = 0
        self.data = b""
        self.end = b""  # the kind of the event that ended it

    def has_ended(self) -> bool:
        return bool(self.end)

    def is_readable(self) -> bool:
        return bool(self.data or self.end)


inboxes: dict[int, Inbox] = {}


def put(kind: bytes, channel: int = 0, number: int = 0, payload: bytes = b"") -> None:
    _unsent.append(HEAD.pack(kind, channel, len(payload), number) + payload)


def flush() -> None:
    data = b"".join(_unsent)
    _unsent.clear()
    while data:
        data = data[os.write(descriptor, data):]


def _fill(length: int) -> None:
    """Answers are held back while events are at hand, so a replay takes few system calls."""
    global _received, _position
    flush()
    _received, _position = _received[_position:], 0
    while len(_received) < length:
        more = os.read(descriptor, 65536)
        if not more:
            _exit(0)
        _received += more


def take() -> tuple[bytes, int, int, bytes]:
    """The next record: its kind, channel, number and payload."""
    global _position
    if len(_received) - _position < HEAD.size:
        _fill(HEAD.size)
    kind, channel, length, number = HEAD.unpack_from(_received, _position)
    if len(_received) - _position < HEAD.size + length:
        _fill(HEAD.size + length)
    _position += HEAD.size + length
    return kind, channel, number, _received[_position - length:_position]


def end_turn() -> None:
    global facts_read, steps
    put(b"Y", facts_read, steps)
    facts_read = steps = 0


def open_channel(inbox: Inbox) -> None:
    channel = 1
    while channel in inboxes:
        channel += 1
    inbox.channel = channel
    inboxes[channel] = inbox


def close_channel(inbox: Inbox) -> None:
    if inboxes.get(inbox.channel) is inbox:
        del inboxes[inbox.channel]
        if not inbox.end:
            put(b"C", inbox.channel)


def end_life(kind: bytes, line: int = 0, text: str = "", channel: int = 0) -> None:
    """Says the last word. Nothing that the student wrote can catch this."""
    put(kind, channel, line, text.encode(errors="backslashreplace"))
    end_turn()
    flush()
    _exit(0)
