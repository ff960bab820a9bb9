"""What ten times the work costs."""
from collections.abc import Callable, Iterator

from rig import print_table, scratch, timed

PRELUDE = """
local function call(...) return redis.call(...) end
local function read(consumer, group, id)
  return call("XREADGROUP", "GROUP", group or "g", consumer, "COUNT", 1, "STREAMS", "s", id or ">")
end
local function fill() for n = 1, N do call("XADD", "s", n, "n", n) end end
local function scattered(n) return n * 7919 % N + 1 end
call("XGROUP", "CREATE", "s", "g", 0, "MKSTREAM")
"""

SCRIPTS = {
    "Entries, added, read and deleted out of order": (100_000, """
        fill()
        for n = 1, N do call("XRANGE", "s", scattered(n), "+", "COUNT", 1) end
        for n = 1, N do assert(call("XDEL", "s", scattered(n)) == 1) end"""),
    "Pending entries, claimed and acknowledged out of order": (100_000, """
        fill()
        for _ = 1, N do read("alice") end
        for n = 1, N do call("XCLAIM", "s", "g", "bob", 0, scattered(n), "JUSTID") end
        for n = N, 1, -1 do assert(call("XACK", "s", "g", scattered(n)) == 1) end"""),
    "Entries left pending, with an `ACKED` trim at each": (10_000, """
        for n = 1, N do call("XADD", "s", "MAXLEN", 100, "ACKED", n, "n", n) read("alice") end"""),
    "Pending entries, acknowledged out of order with an `ACKED` trim at each": (10_000, """
        fill()
        for _ = 1, N do read("alice") end
        for n = 1, N do
          call("XACK", "s", "g", scattered(n))
          assert(call("XTRIM", "s", "MINID", N + 1, "ACKED") == 1)
        end"""),
    "Pending entries, with an `XPENDING IDLE` at each": (20_000, """
        fill()
        for _ = 1, N do read("alice") call("XPENDING", "s", "g", "IDLE", 5000, "-", "+", 9) end"""),
    "Pending entries, trimmed, then passed by a `CLAIM` read each": (20_000, """
        fill()
        for _ = 1, N do read("alice") end
        call("XTRIM", "s", "MAXLEN", 0)
        for _ = 1, N do call("XREADGROUP", "GROUP", "g", "c", "CLAIM", 0, "STREAMS", "s", ">") end
        """),
    "Consumers, each with an `XPENDING` summary": (20_000, """
        fill()
        for n = 1, N do read("c" .. n) call("XPENDING", "s", "g") call("XACK", "s", "g", n) end"""),
    "Consumers, each reading new entries and its history": (20_000, """
        fill()
        for n = 1, N do read("c" .. n) end
        for n = 1, N do assert(#read("c" .. scattered(n), "g", 0)[1][2] == 1) end"""),
    "Groups, each reading and acknowledging": (20_000, """
        call("XADD", "s", 1, "n", 1)
        for n = 1, N do call("XGROUP", "CREATE", "s", "g" .. n, 0) read("c", "g" .. n) end
        for n = 1, N do assert(call("XACK", "s", "g" .. scattered(n), 1) == 1) end"""),
    "Groups, and as many entries trimmed with `DELREF`": (20_000, """
        for n = 1, N do call("XGROUP", "CREATE", "s", "g" .. n, 0) end
        for n = 1, N do call("XADD", "s", "MAXLEN", 5, "DELREF", n, "n", n) end"""),
}


def blocked_clients(count: int) -> str:
    waits = (f"c{n}> XREADGROUP GROUP g c{n} COUNT 1 BLOCK 0 STREAMS s >\n" for n in range(count))
    return "> XGROUP CREATE s g 0 MKSTREAM\n" + "".join(waits) + "> XADD s * n 1\n" * count


def blocked_on_two_keys(count: int) -> str:
    groups = (f"> XGROUP CREATE {key} g{n} 0 MKSTREAM\n" for key in "st" for n in range(2))
    waits = (f"c{n}> XREADGROUP GROUP g{n % 2} c{n} BLOCK 0 STREAMS s t > >\n"
             for n in range(count))
    return "".join([*groups, *waits]) + "> XADD s * n 1\n> XADD t * n 1\n" * (count // 4)


def row(work: str, count: int, name: str, text: Callable[[int], str], *options: str) -> list[str]:
    seconds = []
    with scratch() as folder:
        for size in (count, 10 * count):
            (folder / name).write_text(text(size))
            seconds.append(timed("run", folder / name, *options))
    return [work, f"{count:,}", f"{seconds[0]:.3f} s", f"{seconds[1]:.3f} s",
            f"{seconds[1] / seconds[0]:.1f}x"]


def rows() -> Iterator[list[str]]:
    for work, (count, script) in SCRIPTS.items():
        yield row(work, count, "a.lua", lambda size: f"local N = {size}{PRELUDE}{script}")
    yield row("Blocked clients, woken one by one", 10_000, "a.redis", blocked_clients)
    yield row("The same in two groups, on two keys", 10_000, "a.redis", blocked_on_two_keys)
    yield row("Steps, with `--trace`", 50_000, "a.lua",
              lambda size: f"local N = {size}{PRELUDE}fill()", "--trace")


def measure() -> None:
    print_table(("Work", "N", "Time for N", "For 10 N", "Growth"), rows())
