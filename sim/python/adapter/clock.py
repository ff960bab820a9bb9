"""Time and chance. Each use is reported, so that streamlab knows what a turn depended on."""
import ctypes
import datetime
import gc
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import waiting
import wire

EPOCH_MS = 1_700_000_000_000
UPTIME_MS = 1_000_000  # what the monotonic clock shows when a run begins


def _ms() -> int:
    wire.facts_read |= wire.READ_CLOCK
    return wire.now_ms


def wall() -> float:
    return (EPOCH_MS + _ms()) / 1000


def monotonic() -> float:
    return (UPTIME_MS + _ms()) / 1000


def _ns(clock: int) -> int:
    return ((EPOCH_MS if clock == time.CLOCK_REALTIME else UPTIME_MS) + _ms()) * 1_000_000


def sleep(seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    waiting.wait(waiting.never, max(seconds, 0.001))  # so a loop around sleep(0) lets time pass


def _of_now(convert: Callable[[Any], Any], now: Callable[[], Any]) -> Callable[..., Any]:
    return lambda moment=None: convert(now() if moment is None else moment)


def _replace_method(kind: type, name: str, method: Callable[..., Any]) -> None:
    """A subclass would not do: the datetimes that C code makes would not be instances of it."""
    gc.get_referents(kind.__dict__)[0][name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def _install_time() -> None:
    strftime = time.strftime
    vars(time).update(
        time=wall, time_ns=lambda: _ns(time.CLOCK_REALTIME), sleep=sleep,
        clock_gettime=lambda clock: _ns(clock) / 1e9, clock_gettime_ns=_ns,
        gmtime=_of_now(time.gmtime, wall), localtime=_of_now(time.localtime, wall),
        ctime=_of_now(time.ctime, wall), asctime=_of_now(time.asctime, lambda: time.localtime()),
        strftime=lambda form, moment=None: strftime(form, moment or time.localtime()))
    for name in ("monotonic", "perf_counter", "process_time", "thread_time"):
        setattr(time, name, monotonic)
        setattr(time, name + "_ns", lambda: _ns(time.CLOCK_MONOTONIC))
    # A function in a class becomes a method, and logging.Formatter keeps these in one.
    for name in ("gmtime", "localtime"):
        setattr(time, name, staticmethod(getattr(time, name)))
    _replace_method(datetime.date, "today", lambda kind: kind.fromtimestamp(wall()))
    _replace_method(datetime.datetime, "now", lambda kind, tz=None: kind.fromtimestamp(wall(), tz))
    _replace_method(datetime.datetime, "utcnow", lambda kind: kind.fromtimestamp(wall()))


class Dice(random.Random):
    """Takes its seed from the schedule when it is first rolled, unless it was given one."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.is_seeded = a is not None
        _seed(self, a if self.is_seeded else 0, version)

    def _prepare(self) -> None:
        if not self.is_seeded:
            wire.facts_read |= wire.READ_SEED
            self.seed(wire.seed + (self is _device))

    def random(self) -> float:
        self._prepare()
        return super().random()

    def getrandbits(self, k: int) -> int:
        self._prepare()
        return super().getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        self._prepare()
        return super().getstate()


_seed = random.Random.seed
_device, _shared = Dice(), Dice()


def _urandom(size: int, flags: int = 0) -> bytes:
    return _device.randbytes(size)


def _seed_from_device(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, _device.getrandbits(64) if a is None else a, version)


def forget_rolls() -> None:
    """Whatever was drawn while modules were loaded ahead, a life begins unseeded."""
    _device.is_seeded = _shared.is_seeded = False


def _install_chance() -> None:
    for name in random.__all__:
        if hasattr(_shared, name):
            setattr(random, name, getattr(_shared, name))
    setattr(random.Random, "seed", _seed_from_device)
    vars(random).update(_urandom=_urandom)
    vars(os).update(urandom=_urandom, getrandom=_urandom)
    blocked: Any = None
    sys.modules["_uuid"] = blocked  # so that uuid1 is made in Python, from our clock


def install() -> None:
    _install_time()
    _install_chance()
