"""The host: it loads redis-py and compiles the student's files once, and then forks a process for
each life of a worker. It never runs the student's code itself."""
import atexit
import functools
import gc
import importlib
import json
import os
import signal
import socket
import sys
import traceback
import warnings
from types import CodeType, ModuleType
from typing import Any, NoReturn

import brought
import clock
import confine
import hashing
import network
import process
import services
import student
import threads
import wire

# The real ones, since the modules above replace them.
fork, kill, waitpid, getpid, leave_now = os.fork, os.kill, os.waitpid, os.getpid, os._exit
control = socket.socket(fileno=wire.descriptor)

OWN_MODULES = ("brought clock confine hashing host loops network process services student "
               "threads waiting wire").split()
ACT_WHEN_IMPORTED = ("antigravity", "this", "idlelib", "turtledemo", "test")


def take_order() -> tuple[bytes, int, bytes, int | None]:
    """A record from streamlab: its kind, number and payload, and any descriptor sent with it."""
    head, descriptors, _, _ = socket.recv_fds(control, wire.HEAD.size, 1)
    kind, _, length, number = wire.HEAD.unpack(head) if head else (b"Q", 0, 0, 0)
    if kind == b"Q":
        end_host()
    payload = control.recv(length, socket.MSG_WAITALL) if length else b""
    return kind, number, payload, descriptors[0] if descriptors else None


def tell(kind: bytes, payload: bytes = b"") -> None:
    wire.put(kind, payload=payload)
    wire.flush()


def load_libraries() -> None:
    clock.install()
    threads.install()
    network.install()
    process.install()
    import importlib.metadata

    import loops  # only now, since asyncio keeps some of what the others replace
    loops.install()
    # redis-py asks for its own version at every connection, which searches the disk.
    setattr(importlib.metadata, "version", functools.cache(importlib.metadata.version))
    importlib.import_module("redis")


def load_ahead(name: str) -> None:
    """What the host has imported, no life needs to."""
    top = name.partition(".")[0]
    is_library = top == "redis" or top in sys.stdlib_module_names
    if is_library and top not in ACT_WHEN_IMPORTED and "__main__" not in name:
        try:
            importlib.import_module(name)
        except Exception:  # the student's own import will raise it again, with their line
            pass


def compile_all(name: str, text: bytes) -> CodeType:
    """Compiles the file and the modules beside it that it imports."""
    student.main_file = name
    code, wanted = student.compile_file(name, text)
    asked = set()
    for module in wanted:  # it grows meanwhile
        package = module.rpartition(".")[0]
        if module in asked or module == "streamlab":
            continue
        asked.add(module)
        kind = b"N"
        if package in student.modules or not package and module not in sys.modules:
            tell(b"M", module.encode())
            kind, is_package, text, _ = take_order()
        if kind == b"N":
            load_ahead(module)
            continue
        path = module.replace(".", "/") + ("/__init__.py" if is_package else ".py")
        compiled, more = student.compile_file(path, text, module if is_package else package)
        student.modules[module] = (compiled, bool(is_package))
        wanted += more
    return code


def live(code: CodeType | BaseException) -> NoReturn:
    _, is_shaken, wire.seed, _ = wire.take()
    # Moves later objects to other addresses, to show up a worker that depends on those.
    ballast = [type("Shaken", (), {})() if size % 7 == 0 else (object(), bytes(size % 200))
               for size in range(997 * is_shaken)][::2]
    _, _, wire.now_ms, payload = wire.take()
    start = json.loads(payload)
    process.name, process.pid = start["name"], start["pid"]
    sys.argv = [student.main_file, *map(str, start["arguments"])]
    if isinstance(code, BaseException):
        student.fail(code)
    brought.begin_life()
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = student.main_file
    status, line = None, 0
    try:
        student.run(code, module)
    except SystemExit as request:
        status = request.code
        line = [number for frame, number in traceback.walk_tb(request.__traceback__)
                if frame.f_code.co_filename == student.main_file][-1]
    except BaseException as error:
        process.die_of(error)
    try:
        if not status:
            threads.join_all()
        atexit._run_exitfuncs()
    except SystemExit as request:
        status = request.code
    except BaseException as error:
        student.fail(error)
    del ballast
    process.leave(status, line)


lives: set[int] = set()
dying: list[int] = []


def end_host() -> NoReturn:
    for pid in lives:
        kill(pid, signal.SIGKILL)
    for pid in [*lives, *dying]:
        waitpid(pid, 0)
    leave_now(0)


def serve() -> int:
    """Returns only in a new life, with the descriptor that it talks through."""
    while True:
        kind, pid, _, descriptor = take_order()
        if kind == b"Z" and pid in lives:
            # A life is not waited for before this, so its number cannot have passed to another.
            lives.remove(pid)
            kill(pid, signal.SIGKILL)
            dying[:] = [pid] + [each for each in dying if not waitpid(each, os.WNOHANG)[0]]
        elif descriptor is not None:
            pid = fork()
            if pid == 0:
                return descriptor
            lives.add(pid)
            os.close(descriptor)


def main() -> None:
    tell(b"H", json.dumps({"folders": confine.library_folders()}).encode())
    _, _, payload, ruleset = take_order()
    setup: dict[str, Any] = json.loads(payload)
    host_calls, life_calls = (confine.Filter(take_order()[2]) for _ in range(2))
    text = take_order()[2]

    load_libraries()
    os.environ.clear()
    os.environ.update(TZ="UTC", REDIS_URL="redis://localhost:6379")
    confine.enter_as_host(ruleset, host_calls, setup["memory_bytes"])

    del sys.path[0]
    kept = [sys.modules.pop(name, None) for name in OWN_MODULES]  # a student may use these names
    student.most_steps = setup["most_steps"]
    student.own_builtins["hash"] = hashing.salted
    student.install()
    services.install(setup["services"])
    if "brought" in setup:
        brought.install(setup["brought"])
    code: CodeType | BaseException
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile_all(setup["file"], text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        code = error
    clock.forget_rolls()
    wire.facts_read = wire.steps = 0
    gc.disable()
    gc.freeze()
    tell(b"R")

    descriptor = serve()
    os.dup2(descriptor, wire.descriptor)  # a life cannot reach the host's channel
    os.close(descriptor)
    os.dup2(1, 2)  # which leads nowhere
    confine.enter_as_life(life_calls, setup["cpu_seconds"])
    wire.put(b"I", number=getpid())
    assert kept
    live(code)
