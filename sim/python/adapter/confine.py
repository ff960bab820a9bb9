"""Entering the sandbox. streamlab makes the rules (../confinement.c); a process can only
impose them on itself."""
import ctypes
import os
import resource
import signal
import site
import struct
import sys
import sysconfig

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
LANDLOCK_RESTRICT_SELF = 446  # the same on every architecture
INSTRUCTION_BYTES = 8
MOST_FILES = 64

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall
_prctl.argtypes = _syscall.argtypes = [ctypes.c_ulong] * 5


def _insist(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def library_folders() -> list[str]:
    """Where Python's own modules and its installed packages are."""
    folders = [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib"),
               *site.getsitepackages(), site.getusersitepackages()]
    return [folder for folder in folders if os.path.isdir(folder)]


class Filter:
    """A seccomp program. An empty one stands for no sandbox."""

    def __init__(self, code: bytes) -> None:
        self._is_empty = not code
        self._code = ctypes.create_string_buffer(code)
        self._program = ctypes.create_string_buffer(
            struct.pack("HP", len(code) // INSTRUCTION_BYTES, ctypes.addressof(self._code)))

    def impose(self) -> None:
        if not self._is_empty:
            _insist(_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._program),
                           0, 0))


def limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def enter_as_host(ruleset: int | None, calls: Filter, memory_bytes: int) -> None:
    limit(resource.RLIMIT_AS, memory_bytes)
    limit(resource.RLIMIT_NOFILE, MOST_FILES)
    limit(resource.RLIMIT_CORE, 0)
    if ruleset is not None:
        _insist(_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        _insist(_syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0, 0, 0))
        os.close(ruleset)
    calls.impose()


def enter_as_life(calls: Filter, cpu_seconds: int) -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    limit(resource.RLIMIT_CPU, cpu_seconds)
    calls.impose()
