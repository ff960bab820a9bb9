"""The one place where a worker waits. Its threads are real, but only one runs at a time, and it
runs until it waits. When all of them wait, the turn passes to streamlab."""
import _thread
import math
import signal
from collections.abc import Callable
from gc import collect
from types import FrameType

import student
import wire

TURNS_BETWEEN_COLLECTIONS = 2000
LONGEST_WAIT_MS = 10**15
real_lock = _thread.allocate_lock


def never() -> bool:
    return False


class Strand:
    """A thread, as the scheduler sees it."""

    def __init__(self, ident: int) -> None:
        self.ident = ident
        self.gate = real_lock()
        self.gate.acquire()
        self.can_go_on: Callable[[], object] = lambda: True


main = current = Strand(1)
strands = [main]
is_stopping = False
signals_due: list[int] = []
signals_handled = 0
handlers: dict[int, object] = {signal.SIGINT: signal.default_int_handler}
wake_loop: Callable[[int], object] | None = None  # how asyncio hears of a signal
_turns = 0


def raise_signal(number: int) -> None:
    if callable(handlers.get(number)):
        signals_due.append(number)
        if wake_loop:
            wake_loop(number)


def _take_turn() -> None:
    global is_stopping, _turns
    _turns += 1
    # The collector closes sockets, so it must run at the same moments in every replay.
    if _turns % TURNS_BETWEEN_COLLECTIONS == 0:
        collect()
    wire.end_turn()
    kind, channel, wire.now_ms, payload = wire.take()
    if kind == b"K":
        is_stopping = True
        raise_signal(signal.SIGTERM)
        return
    inbox = wire.inboxes[channel]
    inbox.data += payload
    if kind != b"D":
        inbox.end = kind


def hand_over() -> Strand:
    """Makes the first thread that can go on the current one, and returns it."""
    global current
    while True:
        for strand in strands:
            if strand.can_go_on() or (signals_due and strand is main):
                current = strand
                return strand
        _take_turn()


def handle_signals(frame: FrameType | None = None) -> None:
    global signals_handled
    while signals_due and current is main:
        number = signals_due.pop(0)
        handler = handlers.get(number)
        signals_handled += 1
        if callable(handler):
            handler(number, frame)


def _wait_until(condition: Callable[[], object]) -> None:
    me = current
    while not condition():
        me.can_go_on = condition
        following = hand_over()
        if following is not me:
            following.gate.release()
            me.gate.acquire()
        if signals_due:
            handle_signals()


def wait(condition: Callable[[], object], seconds: float | None = None) -> bool:
    """Waits until the condition holds, for at most so long. Returns whether it does."""
    if seconds is None:
        _wait_until(condition)
        return True
    if seconds > 0 and not condition():
        ms = max(1, math.ceil(min(seconds * 1000, LONGEST_WAIT_MS) - 1e-6))
        timer = wire.Inbox()
        wire.open_channel(timer)
        wire.put(b"T", timer.channel, student.line(), b"%d" % ms)
        try:
            _wait_until(lambda: timer.end or condition())
        finally:
            wire.close_channel(timer)
    return bool(condition())
