"""The usual random commands, on a server that has a replica, fails over and runs out of memory."""
from generate import Generator

# What a failover has left, asked at once, before later commands cover it up.
SURVEY = ["DBSIZE", *(f"XINFO STREAM {key} FULL COUNT 0" for key in "stu"), "GET k", "PTTL k",
          "LRANGE l 0 -1", "HGETALL hash", "ZRANGE z 0 -1 WITHSCORES"]
# `maxmemory` goes by a script's first line.
DECLARED_SENDERS = [f"#!lua{flags}\\nreturn redis.call(unpack(ARGV))"
                    for flags in ("", " flags=allow-oom")]


class FailoverGenerator(Generator):
    def __init__(self, seed: int, restarts: bool) -> None:
        super().__init__(seed, restarts)
        self.restarts = True  # keeps clear of the commands that Redis replays differently
        self.steps_back = False
        self.agenda: list[str] = []
        self.is_full = False
        self.senders = self.senders + DECLARED_SENDERS
        self.makers.append(self.wait)
        self.weights.append(sum(self.weights) / 25)

    def wait(self) -> str:
        return f"WAIT {self.one('0|1|1|1|2')} {self.one('1|3|10|40')}"

    def lag(self) -> str:
        return f"SIM REPLICA {self.one('0|1|3|10|30')}"

    def opening(self) -> list[tuple[str, str]]:
        return [*super().opening(), ("sim", self.lag())]

    def next(self, connected: list[str], blocked: list[str]) -> tuple[str, str]:
        if self.agenda:
            return "admin", self.agenda.pop()
        if self.chance(0.01):
            return "sim", self.pick([self.lag(), f"SIM HOLD {self.one('1|5|20|100')}"])
        # Sizes differ, so the limit is either none or one that nothing fits in.
        if self.chance(0.05 if self.is_full else 0.005):
            self.is_full = not self.is_full
            return "admin", f"CONFIG SET maxmemory {int(self.is_full)}"
        name, command = super().next(connected, blocked)
        if command == "SIM RESTART":
            self.agenda = SURVEY[::-1]
            return name, "SIM FAILOVER"
        return name, command
