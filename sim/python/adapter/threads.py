"""threading's locks and threads, made to wait in virtual time."""
import _thread
import sys
import threading
import time
from typing import Any

import student
import waiting

MOST_THREADS = 64
STACK_BYTES = 2 << 20
_start_real_thread = _thread.start_new_thread
_private: Any = threading
_last_ident = waiting.main.ident


class Lock:
    def __init__(self) -> None:
        self._depth = 0

    def _is_free(self) -> bool:
        return not self._depth

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._depth and not (
                blocking and waiting.wait(self._is_free, None if timeout < 0 else timeout)):
            return False
        self._depth = 1
        return True

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("release unlocked lock")
        self._depth -= 1

    def locked(self) -> bool:
        return self._depth > 0

    def _at_fork_reinit(self) -> None:
        self._depth = 0

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *error: object) -> None:
        self.release()


class RLock(Lock):
    _owner: waiting.Strand | None = None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._depth and self._owner is waiting.current:
            self._depth += 1
            return True
        if not Lock.acquire(self, blocking, timeout):
            return False
        self._owner = waiting.current
        return True

    def release(self) -> None:
        if not self._is_owned():
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1

    # A Condition calls these three.

    def _is_owned(self) -> bool:
        return self._depth > 0 and self._owner is waiting.current

    def _release_save(self) -> int:
        depth, self._depth = self._depth, 0
        return depth

    def _acquire_restore(self, depth: int) -> None:
        self.acquire()
        self._depth = depth


def _run(thread: Any, strand: waiting.Strand, line: int) -> None:
    strand.gate.acquire()
    student.started_at.set(line)
    try:
        thread.run()
    except SystemExit:
        pass
    except BaseException as error:
        if threading.excepthook is _private.__excepthook__ and not student.may_give_up:
            student.fail(error)
        threading.excepthook(_private.ExceptHookArgs([*sys.exc_info(), thread]))
    del _private._active[strand.ident]
    waiting.strands.remove(strand)
    waiting.hand_over().gate.release()


def _start(thread: Any) -> None:
    global _last_ident
    if thread._started.is_set():
        raise RuntimeError("threads can only be started once")
    if len(waiting.strands) >= MOST_THREADS:
        student.stop(f"too many threads: a worker may have {MOST_THREADS} at a time.")
    thread._ident = thread._native_id = _last_ident = _last_ident + 1
    strand = waiting.Strand(thread._ident)
    _private._active[strand.ident] = thread
    thread._started.set()
    waiting.strands.append(strand)
    _start_real_thread(_run, (thread, strand, student.line()))


def _is_alive(thread: Any) -> bool:
    return thread._ident in _private._active


def _join(thread: Any, timeout: float | None = None) -> None:
    if not thread._started.is_set():
        raise RuntimeError("cannot join thread before it is started")
    if thread is threading.current_thread():
        raise RuntimeError("cannot join current thread")
    waiting.wait(lambda: not _is_alive(thread), timeout)


def join_all() -> None:
    """What Python does when the main thread has reached its end."""
    for call in reversed(_private._threading_atexits):
        call()
    waiting.wait(lambda: all(thread.daemon or thread is threading.main_thread()
                             for thread in _private._active.values()))


def install() -> None:
    _thread.stack_size(STACK_BYTES)
    main: Any = threading.main_thread()
    main._ident = main._native_id = waiting.main.ident
    vars(threading).update(
        Lock=Lock, _allocate_lock=Lock, RLock=RLock, _time=time.monotonic,
        get_ident=lambda: waiting.current.ident, get_native_id=lambda: waiting.current.ident,
        _active={main._ident: main})
    for name, method in (("start", _start), ("join", _join), ("is_alive", _is_alive)):
        setattr(threading.Thread, name, method)
    blocked: Any = None
    sys.modules["_queue"] = blocked  # so that queue.SimpleQueue is the one written in Python
    # It would tidy up after a fork the real threads, which it no longer knows.
    _private._after_fork.__code__ = (lambda: None).__code__
