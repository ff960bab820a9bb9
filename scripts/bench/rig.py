"""What the measurements share: the programs, a stopwatch, a server on a loopback port, tables."""
import os
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LABS = ROOT / "labs"
BUILD = Path(os.environ.get("BUILD", ROOT / "build")).resolve()
STREAMLAB = str(BUILD / "streamlab")
REPEATS = 3


def best(measure: Callable[[], float]) -> float:
    """The least of a few timings: whatever else the machine does can only add to one."""
    return min(measure() for _ in range(REPEATS))


def streamlab(*arguments: object, status: int = 0, cwd: Path = ROOT) -> tuple[float, str]:
    """The seconds that the whole process took, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run([STREAMLAB, *map(str, arguments)], cwd=cwd, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        raise RuntimeError(f"streamlab {arguments} exited {done.returncode}: {done.stderr!r}")
    return seconds, done.stdout.decode()


def timed(*arguments: object, status: int = 0, cwd: Path = ROOT) -> float:
    return best(lambda: streamlab(*arguments, status=status, cwd=cwd)[0])


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="bench") as folder:
        yield Path(folder)


class Server:
    """Redis, given its binary, or else `streamlab serve`, on a free loopback port."""

    def __init__(self, redis: str | None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        command = ([redis, "--bind", "127.0.0.1", "--save", "", "--busy-reply-threshold", "600000"]
                   if redis else [STREAMLAB, "serve"])
        self.process = subprocess.Popen([*command, "--port", str(self.port)],
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        for _ in range(500):
            try:
                self.socket = socket.create_connection(("127.0.0.1", self.port))
                return
            except ConnectionRefusedError:
                time.sleep(0.01)
        raise RuntimeError(f"{command[0]} did not start")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()
        self.process.kill()
        self.process.wait()

    def send(self, requests: bytes) -> tuple[float, int]:
        """The seconds until all is answered, and the size of the replies, which are not kept."""
        end, room, tail, size = b"+PONG\r\n", bytearray(1 << 20), b"", 0
        sender = threading.Thread(target=self.socket.sendall, args=(requests + b"PING\r\n",))
        start = time.perf_counter()
        sender.start()
        while not tail.endswith(end):
            count = self.socket.recv_into(room)
            if count == 0 or (size == 0 and room[0] == ord("-")):
                raise RuntimeError(f"the server answered {bytes(room[:min(count, 200)])!r}")
            tail = tail[-len(end):] + room[max(0, count - len(end)):count]
            size += count
        seconds = time.perf_counter() - start
        sender.join()
        return seconds, size - len(end)

    def resident_bytes(self) -> int:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")


def print_table(heading: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    columns = list(heading)
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
