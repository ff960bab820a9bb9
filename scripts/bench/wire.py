"""A load client: pipelined cycles of XADD, XREADGROUP COUNT 1 and XACK over one connection.

    wire.py PORT [CYCLES]

It measures the server and not itself. The requests and the replies they must get are encoded
before the clock starts, which is why the IDs are explicit; while it runs, the client only moves
bytes; and the replies are compared after it has stopped.
"""
import socket
import sys
import threading
import time

KEY, GROUP, CONSUMER = b"bench:jobs", b"workers", b"alice"
FIRST_MS = 1_700_000_000_000
ENTRIES_PER_MS = 100
PATIENCE_S = 60


def bulk(word: bytes) -> bytes:
    return b"$%d\r\n%s\r\n" % (len(word), word)


def array(*words: bytes) -> bytes:
    return b"*%d\r\n" % len(words) + b"".join(map(bulk, words))


def encode_cycles(cycles: int) -> tuple[bytes, bytes]:
    """The requests, and the replies that they must get."""
    read = array(b"XREADGROUP", b"GROUP", GROUP, CONSUMER, b"COUNT", b"1", b"STREAMS", KEY, b">")
    read_head = b"*1\r\n*2\r\n" + bulk(KEY) + b"*1\r\n*2\r\n"
    requests, replies = bytearray(), bytearray()
    for n in range(cycles):
        entry = b"%d-%d" % (FIRST_MS + n // ENTRIES_PER_MS, n % ENTRIES_PER_MS)
        fields = (b"user", b"%d" % n, b"action", b"login")
        requests += array(b"XADD", KEY, entry, *fields) + read + array(b"XACK", KEY, GROUP, entry)
        replies += bulk(entry) + read_head + bulk(entry) + array(*fields) + b":1\r\n"
    return bytes(requests), bytes(replies)


def exchange(server: socket.socket, requests: bytes, expected: bytes) -> float:
    """Sends the requests while reading the replies, checks those, and returns the seconds taken."""
    replies = bytearray(len(expected))
    room = memoryview(replies)
    sender = threading.Thread(target=server.sendall, args=(requests,), daemon=True)
    start = time.perf_counter()
    sender.start()
    try:
        while room and (count := server.recv_into(room)):
            room = room[count:]
    except TimeoutError:
        pass  # Replies shorter than the right ones: the comparison says where.
    seconds = time.perf_counter() - start
    if replies != expected:
        at = next(i for i, byte in enumerate(expected) if replies[i] != byte)
        raise ValueError(f"at byte {at} the server answered {bytes(replies[at:at + 80])!r}, "
                         f"not {expected[at:at + 80]!r}")
    sender.join()
    return seconds


def cycles_per_second(port: int, cycles: int = 300_000) -> float:
    """Runs that many cycles on a new stream of the server at this loopback port."""
    requests, replies = encode_cycles(cycles)
    with socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_S) as server:
        exchange(server, array(b"EXISTS", KEY), b":0\r\n")
        exchange(server, array(b"XGROUP", b"CREATE", KEY, GROUP, b"$", b"MKSTREAM"), b"+OK\r\n")
        seconds = exchange(server, requests, replies)
        exchange(server, array(b"DEL", KEY), b":1\r\n")
    return cycles / seconds


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(f"{cycles_per_second(*map(int, sys.argv[1:])):,.0f} cycles a second")
