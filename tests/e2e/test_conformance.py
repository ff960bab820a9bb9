"""The recorder leaves no process and no folder behind. A stand-in plays the part of Redis."""
import os
import select
import subprocess
import sys

import pytest

from kit import ROOT

# It says PONG to everything. With SAVING, a child of it writes files, as a background save does.
STAND_IN = """
import itertools, os, socket, sys, time
if "--version" in sys.argv:
    sys.exit(print("Redis server v=8.8.0"))
alive = open(os.environ["ALIVE"], "w")
if "SAVING" in os.environ and os.fork() == 0:
    for number in itertools.count():
        try:
            open(f"temp-{number % 500}.rdb", "w").close()
        except OSError:
            pass
        if not os.path.exists(os.environ["ALIVE"]):
            os._exit(0)
listener = socket.create_server("sock", family=socket.AF_UNIX)
client = listener.accept()[0]
while client.recv(1000):
    client.sendall(b"+PONG\\r\\n")
while os.path.exists(os.environ["ALIVE"]):
    time.sleep(0.1)
"""


@pytest.fixture
def record(tmp_path):
    """Runs a recorder. Returns a pipe that each stand-in holds open for as long as it lives."""
    program, alive = tmp_path / "redis-server", tmp_path / "alive"
    program.write_text(f"#!{sys.executable}{STAND_IN}")
    program.chmod(0o755)
    (tmp_path / "tmp").mkdir()
    os.mkfifo(alive)

    def run(code, **environment):
        subprocess.run(
            [sys.executable, "-B", "-c", f"import os, replicated\n{code}"], check=True,
            cwd=ROOT / "scripts" / "conformance", timeout=120,
            env={**os.environ, "REDIS_SERVER": str(program), "ALIVE": str(alive),
                 "TMPDIR": str(tmp_path / "tmp"), **environment})
        return pipe

    with open(os.open(alive, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        yield run
    alive.unlink()


def has_ended(pipe):
    return bool(select.select([pipe], [], [], 60)[0]) and pipe.read() == b""


def test_a_save_in_the_background_ends_with_its_redis(record, tmp_path):
    assert has_ended(record("replicated.ReplicatedRedis().close()", SAVING="1"))
    assert not list((tmp_path / "tmp").iterdir())


def test_a_replica_that_never_followed_is_closed_too(record):
    record("redis = replicated.ReplicatedRedis()\n"
           "replica = redis.new_replica()\n"
           "redis.close()\n"
           "assert replica.server.returncode and not replica.path.exists()")


def test_redis_ends_with_a_recorder_that_had_no_time_to_close_it(record):
    assert has_ended(record("redis = replicated.ReplicatedRedis()\nos._exit(0)"))
