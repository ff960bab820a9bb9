"""The worker as a process: who it is, its signals, its output, and what it is refused."""
import _thread
import builtins
import io
import os
import select
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import network
import student
import waiting
import wire

name = "worker"
pid = 1
_wakeup_descriptor = -1

NO_VIRTUAL_FORM = {
    builtins: "input",
    signal: "alarm setitimer sigwait sigwaitinfo sigtimedwait",
    select: "epoll",
    os: "pipe pipe2 eventfd wait waitpid",
    _thread: "start_new_thread",
}
STARTS_A_PROCESS = {os: "fork forkpty system popen posix_spawn posix_spawnp execv execve"}


class Output(io.TextIOBase):
    """Each line that is printed or logged becomes a step."""
    encoding = "utf-8"
    _unfinished = ""

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            wire.put(b"P", 0, student.line(), line.encode(errors="backslashreplace"))
        wire.steps += len(text) // 8  # so that a loop that only prints ends before memory does
        return len(text)

    def finish(self) -> None:
        if self._unfinished:
            self.write("\n")


output, errors = Output(), Output()


def leave(status: object, line: int | None = None) -> NoReturn:
    output.finish()
    errors.finish()
    if student.may_give_up:
        status = 0
    if isinstance(status, int) and status:
        student.stop(f"the worker exited with status {status}.", line)
    if status:
        student.stop(f"the worker exited with the message: {status}", line)
    wire.end_life(b"X")
    raise AssertionError


def die_of(error: BaseException) -> NoReturn:
    """Nobody has caught an exception in the main thread."""
    if not student.may_give_up:
        student.fail(error)
    errors.write(f"{type(error).__name__}: {error}\n")
    leave(1)


def _set_handler(number: int, handler: object) -> object:
    if waiting.current is not waiting.main:
        raise ValueError("signal only works in main thread of the main interpreter")
    before = waiting.handlers.get(number, signal.SIG_DFL)
    waiting.handlers[number] = handler
    return before


def _set_wakeup_descriptor(descriptor: int, **named: object) -> int:
    global _wakeup_descriptor
    before, _wakeup_descriptor = _wakeup_descriptor, descriptor
    return before


def _wake_loop(number: int) -> None:
    if _wakeup_descriptor in network.twins:
        network.twins[_wakeup_descriptor].data += bytes([number])


def _pause() -> None:
    handled = waiting.signals_handled
    waiting.wait(lambda: waiting.signals_handled > handled)


def _kill(target: int, number: int) -> None:
    if target != pid:
        student.stop("os.kill cannot be used in a lab: a worker may not signal another process.")
    if number and waiting.handlers.get(number, signal.SIG_DFL) == signal.SIG_DFL:
        leave(0 if number == signal.SIGTERM else 128 + number)
    waiting.raise_signal(number)
    waiting.handle_signals()


def refusal(sentence: str, function: str) -> Callable[..., NoReturn]:
    return lambda *arguments, **named: student.stop(sentence.format(function=function))


def _refuse(table: dict[Any, str], sentence: str) -> None:
    for module, names in table.items():
        prefix = "" if module is builtins else module.__name__ + "."
        for function in names.split():
            setattr(module, function, refusal(sentence, prefix + function))


def install() -> None:
    import subprocess
    import uuid
    vars(uuid).update(getnode=lambda: 0x020000000000 + pid // 1000)
    no_process = "{function} cannot be used in a lab: a worker may not start a process."
    _refuse(STARTS_A_PROCESS, no_process)
    setattr(subprocess.Popen, "__init__", refusal(no_process, "subprocess"))
    _refuse(NO_VIRTUAL_FORM, "{function} cannot be used in a lab: its wait cannot be made virtual. "
            "Use time.sleep, threading or asyncio.")
    waiting.wake_loop = _wake_loop
    vars(signal).update(
        signal=_set_handler, getsignal=lambda number: waiting.handlers.get(number, signal.SIG_DFL),
        set_wakeup_fd=_set_wakeup_descriptor, siginterrupt=lambda number, flag: None,
        pause=_pause, raise_signal=lambda number: _kill(pid, number))
    vars(os).update(
        getpid=lambda: pid, getppid=lambda: 1, kill=_kill, _exit=leave, cpu_count=lambda: 2,
        process_cpu_count=lambda: 2,
        uname=lambda: os.uname_result(("Linux", name, "6.1.0", "#1", "x86_64")))
    vars(socket).update(gethostname=lambda: name, getfqdn=lambda host="": host or name)
    vars(sys).update(stdout=output, stderr=errors, stdin=io.StringIO())
