"""A `streamlab serve` of the test's own on a free loopback port, and raw connections to it."""
import contextlib
import socket
import subprocess

import redis

from kit import PROGRAM


def request(*words):
    words = [word if isinstance(word, bytes) else str(word).encode() for word in words]
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words)


class Raw:
    """A connection that sends and expects exact bytes."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.reader = self.socket.makefile("rb")

    def send(self, data):
        self.socket.sendall(data)
        return self

    def expect(self, data):
        assert self.reader.read(len(data)) == data
        return self

    def read_until(self, ending):
        data = b""
        while not data.endswith(ending):
            data += (line := self.reader.readline())
            assert line, data
        return data

    def rest(self):
        """All that arrives until the server closes the connection."""
        data = bytearray()
        with contextlib.suppress(ConnectionResetError):
            while chunk := self.reader.read1(1 << 20):
                data += chunk
        return data

    def close(self):
        self.reader.close()
        self.socket.close()


class Served:
    def __init__(self, *options, **popen):
        self.process = subprocess.Popen([PROGRAM, "serve", "--port", "0", *options], text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE, **popen)
        self.announcement = self.process.stdout.readline()
        self.port = int(self.announcement.rsplit(":", 1)[1])
        self.redis = self.client()

    def client(self, **options):
        return redis.Redis("127.0.0.1", self.port, socket_timeout=120, decode_responses=True,
                           **options)

    def raw(self):
        return Raw(self.port)

    def sim(self, *words):
        assert self.redis.execute_command("SIM", *words) == "OK"

    def await_clients(self, **counts):
        """Returns once INFO shows these counts: requests on other sockets have then been seen."""
        for _ in range(100_000):
            if counts.items() <= self.redis.info("clients").items():
                return
        raise AssertionError(f"INFO never showed {counts}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        _, errors = self.process.communicate(timeout=120)
        assert self.process.returncode == 0, errors
