"""streamlab beside Redis, on the same work."""
from collections.abc import Iterator

import wire
from rig import Server, best, print_table, scratch, timed

CYCLES = 500_000
MILLION = 1_000_000
CYCLE_SCRIPT = f"""
redis.call("XGROUP", "CREATE", "s", "g", "$", "MKSTREAM")
for n = 1, {CYCLES} do
  local id = redis.call("XADD", "s", "*", "user", n, "action", "login")
  redis.call("XREADGROUP", "GROUP", "g", "c", "COUNT", 1, "STREAMS", "s", ">")
  assert(redis.call("XACK", "s", "g", id) == 1)
end
"""

Row = tuple[str, str, str, str, str]


def rate_row(work: str, theirs: float, ours: float, target: int) -> Row:
    return (work, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ours / theirs:.1f}x", f"{target}x")


def eval_seconds(redis: str) -> float:
    with Server(redis) as server:
        return server.send(wire.array(b"EVAL", CYCLE_SCRIPT.encode(), b"0"))[0]


def socket_seconds(redis: str | None) -> float:
    with Server(redis) as server:
        return CYCLES / wire.cycles_per_second(server.port, CYCLES)


def rates(redis: str) -> Iterator[Row]:
    in_eval = CYCLES / best(lambda: eval_seconds(redis))
    with scratch() as folder:
        (folder / "cycles.lua").write_text(CYCLE_SCRIPT)
        in_run = CYCLES / timed("run", folder / "cycles.lua")
    yield rate_row("Cycles a second from Lua: `run`, against EVAL", in_eval, in_run, 5)
    yield rate_row("Cycles a second, pipelined over the socket",
                   CYCLES / best(lambda: socket_seconds(redis)),
                   CYCLES / best(lambda: socket_seconds(None)), 3)


def hold_a_million(redis: str | None) -> tuple[float, float, float, float]:
    """Seconds for XAUTOCLAIM and for XRANGE; bytes per pending entry and per entry."""
    adds = b"".join(b"XADD s %d-0 user %d action login\r\n" % (wire.FIRST_MS + n, n)
                    for n in range(MILLION))
    with Server(redis) as server:
        server.send(b"XGROUP CREATE s g 0 MKSTREAM\r\n")
        empty = server.resident_bytes()
        server.send(adds)
        filled = server.resident_bytes()
        for _ in range(MILLION // 1000):
            server.send(b"XREADGROUP GROUP g alice COUNT 1000 STREAMS s >\r\n")
        pending = server.resident_bytes()

        def whole(request: bytes) -> float:
            seconds, size = server.send(request)
            assert size > 50 * MILLION, "the reply does not hold every entry"
            return seconds

        names = iter((b"bob", b"carol") * 9)
        claim = best(lambda: whole(b"XAUTOCLAIM s g %s 0 0 COUNT %d\r\n" % (next(names), MILLION)))
        scan = best(lambda: whole(b"XRANGE s - +\r\n"))
    return claim, scan, (pending - filled) / MILLION, (filled - empty) / MILLION


def sizes(redis: str) -> Iterator[Row]:
    theirs, ours = hold_a_million(redis), hold_a_million(None)
    for i, work in enumerate(("XAUTOCLAIM over 1M pending", "XRANGE over 1M entries")):
        yield work, f"{theirs[i]:.2f} s", f"{ours[i]:.2f} s", f"{theirs[i] / ours[i]:.1f}x", "2x"
    yield "Memory per pending entry", f"{theirs[2]:.0f} B", f"{ours[2]:.0f} B", "", "64 B"
    yield "Memory per small entry", f"{theirs[3]:.0f} B", f"{ours[3]:.0f} B", "", "40 B"


def measure(redis: str) -> None:
    print_table(("Work", "Redis 8.8", "streamlab", "Ratio", "Target"),
                (row for part in (rates, sizes) for row in part(redis)))
