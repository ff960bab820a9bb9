"""A Python file is confined by the kernel, whatever it does about the adapter. Everything that
these tests reach for is their own."""
import ctypes
import ctypes.util
import errno
import json
import socket
import subprocess
import sys

import pytest

from kit import LABS, PROGRAM, streamlab, write
from pythons import RIGHT, each_python, error_of, make_lab, play, printed

# The adapter's refusals are only for a clear message, so these go straight to libc.
LIBC = """
import ctypes, errno
libc = ctypes.CDLL(None, use_errno=True)
def attempt(name, *arguments):
    result = getattr(libc, name)(*arguments)
    print(name, errno.errorcode[ctypes.get_errno()] if result < 0 else "WORKED")
"""


@each_python
def test_it_reads_no_file_of_the_users(tmp_path, python):
    secret = write(tmp_path / "work/notes.txt", "secret")
    paths = [secret, secret.parent, LABS / "13-xclaim/lab.lua", "/proc/self/environ"]
    assert printed(tmp_path, LIBC + "".join(f"attempt('open', {str(path).encode()}, 0)\n"
                                            for path in paths) + "import wave, decimal",
                   python=python) == ["open EACCES"] * len(paths)


@each_python
def test_it_changes_no_file(tmp_path, python):
    kept = write(tmp_path / "kept.txt", "as it was")
    before, old, new = kept.stat(), bytes(kept), bytes(tmp_path / "new")
    calls = [("open", old, 1), ("open", old, 0o1000), ("creat", new, 0o600), ("truncate", old, 0),
             ("unlink", old), ("rename", old, new), ("mkdir", new, 0o700), ("chmod", old, 0o777),
             ("symlink", old, new), ("utimes", old, None)]
    assert printed(tmp_path, LIBC + "".join(f"attempt{call}\n" for call in calls),
                   python=python) == [f"{call[0]} EPERM" for call in calls]
    assert kept.stat() == before and not (tmp_path / "new").exists()


@each_python
def test_it_starts_and_signals_no_process(tmp_path, python):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as ours:
        assert printed(tmp_path, LIBC + f"attempt('fork')\nattempt('kill', {ours.pid}, 15)\n"
                       f"attempt('tgkill', {ours.pid}, {ours.pid}, 15)\n"
                       f"attempt('fcntl', 3, 8, {ours.pid})\n"
                       "attempt('execv', b'/bin/true', None)\n"
                       "attempt('setrlimit', 9, bytes(16))", python=python) == [
            f"{name} EPERM" for name in ("fork", "kill", "tgkill", "fcntl", "execv", "setrlimit")]
        assert ours.poll() is None


def test_it_opens_no_real_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.setblocking(False)
        assert printed(tmp_path, LIBC + "attempt('socket', 2, 1, 0)\nattempt('socket', 1, 1, 0)\n"
                       f"print(redis.Redis('127.0.0.1', {ours.getsockname()[1]}).ping())") == [
            "socket EPERM", "socket EPERM", "True"]
        with pytest.raises(BlockingIOError):
            ours.accept()


def test_it_gets_no_variable_and_no_descriptor(tmp_path):
    assert printed(tmp_path, LIBC + """
import os
libc.getenv.restype = ctypes.c_char_p
print(sorted(os.environ), libc.getenv(b"TOKEN"), [n for n in range(99) if libc.fcntl(n, 1) >= 0])
os.write(1, b"raw"), os.write(2, b"raw")
""", env={"TOKEN": "secret"}) == ["['REDIS_URL', 'TZ'] None [0, 1, 2, 3]"]


def test_its_memory_is_limited(tmp_path):
    assert "w.py:4: MemoryError" in error_of(
        tmp_path, "kept = []\nwhile True:\n    kept.append(bytes(50_000_000))")


def test_a_link_beside_the_file_is_no_module(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/other.py").symlink_to(write(tmp_path / "private.py", "print('secret')"))
    assert "ModuleNotFoundError" in error_of(tmp_path, "import other")


@pytest.mark.parametrize("kind, channel, payload", [
    (b"?", 1, b""), (b"W", 0, b"PING\r\n"), (b"T", 9, b"-5"), (b"V", 9, b'["require", "x"]'),
    (b"V", 9, b"{"), (b"V", 9, b'["echo",' + b"[" * 500 + b"]" * 501)])
def test_a_forged_record_fails_the_answer(tmp_path, kind, channel, payload):
    assert error_of(tmp_path, f"""
        import os, struct
        os.write(3, struct.pack("<cxHIq", {kind}, {channel}, {len(payload)}, -7) + {payload})
        time.sleep(1)
    """).startswith("w.py: ")


def test_sim_is_not_for_a_student(tmp_path):
    assert "w.py:2: redis.exceptions.ResponseError" in error_of(
        tmp_path, "r.execute_command('SIM', 'ADVANCE', '5s')")


def without_landlock(*arguments, env):
    """Runs streamlab as on a kernel that has no Landlock."""
    seccomp = ctypes.CDLL(ctypes.util.find_library("seccomp"))
    seccomp.seccomp_init.restype = ctypes.c_void_p

    def hide():
        rules = ctypes.c_void_p(seccomp.seccomp_init(0x7fff0000))
        seccomp.seccomp_rule_add(rules, 0x50000 | errno.ENOSYS, 444, 0)
        seccomp.seccomp_load(rules)
    return subprocess.run([PROGRAM, *map(str, arguments)], preexec_fn=hide, capture_output=True,
                          text=True, env={"STREAMLAB_PYTHON": sys.executable, **env})


def test_with_no_sandbox_it_needs_the_users_word(tmp_path):
    answer, lab = write(tmp_path / "w.py", "print('ran')"), make_lab(tmp_path)
    refused = without_landlock("run", lab, answer, env={})
    assert refused.returncode == 2 and "no Landlock" in refused.stderr
    assert "STREAMLAB_TRUST_PYTHON=1" in refused.stderr and "ran\n" not in refused.stderr
    trusted = without_landlock("run", lab, answer, env={"STREAMLAB_TRUST_PYTHON": "1"})
    assert (trusted.returncode, trusted.stderr) == (0, "ran\n")


def test_with_no_sandbox_the_grade_is_blank_whatever_the_user_says(tmp_path):
    write(tmp_path / "class/ann/13-xclaim.py", RIGHT)
    without_landlock("grade", tmp_path / "class", "--lab", 13, "--out", tmp_path / "out",
                     env={"STREAMLAB_TRUST_PYTHON": "1"})
    result = json.loads((tmp_path / "out/students/ann/result.json").read_text())
    assert result["total"] is None and "no Landlock" in result["labs"][0]["note"]


def test_with_no_redis_py_it_says_what_to_install(tmp_path):
    bare = write(tmp_path / "python", f"#!/bin/sh\nexec {sys.executable} -S \"$@\"\n")
    bare.chmod(0o755)
    for python in (bare, tmp_path / "none"):
        assert "pip install redis" in play(tmp_path, "", verb="check", python=str(python),
                                           status=2).stderr
    streamlab("check", 13, LABS / "13-xclaim/solutions/xautoclaim.lua", "--schedules", 9,
              env={"STREAMLAB_PYTHON": str(bare)})
