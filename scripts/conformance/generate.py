"""Seeded random commands. Few keys, groups and IDs, so that commands meet each other's effects."""
import hashlib
import random
import re
from collections.abc import Callable

from session import START_MS

TOP = "18446744073709551615"
CLIENTS = ["", "a", "b", "c", "d", "e"]
ODD_NUMBERS = ["0", "-1", "1", "2", "x", '""', "1.5", "01", "+1", "-0", "9223372036854775807",
               "-9223372036854775808", "9223372036854775808", "4294967296"]
ODD_IDS = ["0", "0-0", "0-1", "-", "+", "$", ">", "*", "(0", "(-", "1-*", "0-*", "1-", "-1", "+3",
           "03-01", '" 2"', '"2- 1"', "2--0", "1-1-1", TOP, f"5-{TOP}", f"{TOP}-{TOP}", TOP + "0"]
KEYWORDS = """COUNT BLOCK STREAMS GROUP NOACK CLAIM MAXLEN MINID LIMIT ~ = NOMKSTREAM KEEPREF DELREF
    ACKED IDMP IDMPAUTO IDS FORCE JUSTID IDLE TIME RETRYCOUNT LASTID MKSTREAM ENTRIESREAD FULL
    ENTRIESADDED MAXDELETEDID FAIL NX XX GT LT WITHSCORES REV BYSCORE GET LEFT""".split()
VALUES = ["v", "w", "7", "127", "128", "-4096", "4096", "70000", "9000000", "3000000000", "007",
          '""', '"a b"', '"\\x00\\xff\\n"', "奖励", "x" * 63, "y" * 64, "z" * 126]
MEMBERS = ["a", "b", "c", "1", "2", "10"]
SCORES = ["0", "1", "2", "1.5", "-3", "0.1", "1e3", "inf", "-inf", "1700000000123"]
# Picks figures out of a section of INFO, most of which is about the machine.
FIGURE = "return {redis.call('INFO', ARGV[1]):match(ARGV[2])}"
# The recorder sends these too, so their counts differ.
RECORDERS_OWN = ("ping", "hello", "select", "keys", "exists")
# A spoilt pattern could match several names, which Redis lists in no fixed order; and from a set of
# several members it pops any.
UNSPOILT = ("KEYS", "CONFIG", "SCAN", "PUBSUB CHANNELS", "SADD one", "SPOP", f'EVAL "{FIGURE}')
# Scripts that send their arguments as a command.
SENDERS = ["return redis.call(unpack(ARGV))", "return redis.pcall(unpack(ARGV))",
           "return {pcall(redis.call, unpack(ARGV))}",
           "redis.call('INCR', 'n') local a = redis.call(unpack(ARGV)) return {a, type(a)}",
           "redis.pcall(unpack(ARGV)) return redis.call(unpack(ARGV))",
           "#!lua flags=no-writes\\nreturn redis.call(unpack(ARGV))"]
LUA_VALUES = """1|-7|10/2|2^53|1e15|0.1|-2.5|1e100|'a'|'12'|''|'a b'|'0x10'|true|false|nil|{}|{1,2}|
    {1,nil,3}|{a=1}|{ok='y'}|{err='NO x'}|{double=0.5}|{map={a=1}}|KEYS[1]|
    ARGV|missing""".split("|")
LUA_FORMS = """{0} + {1}|{0} % {1} == 0|{0} .. {1}|{0} < {1}|#({0})|{{{0}, {1}}}|{0} // 2|
    error({0})|tostring(tonumber({0}))|type({0})|cjson.encode({0})|cjson.decode({0})|unpack({0})|
    redis.call('ECHO', {0})|redis.pcall('INCRBY', 'n', {0})|redis.error_reply({0})|
    redis.status_reply({0})|redis.sha1hex({0})|string.format('%s %5.1f', {0}, {1})|
    string.find({0}, {1})|table.concat({0}, {1})|bit.bxor({0}, {1})|math.random(9)|
    {{pcall(error, {0})}}|select('#', {0}, {1})|cmsgpack.pack({0}, {1})|
    {{cmsgpack.unpack(cmsgpack.pack({0}, {1}))}}|{{cmsgpack.unpack_one({0})}}""".split("|")
STRUCT_OPTIONS = "b B h H l L T i I i3 I5 i9 f d x c c2 c0 s < > ! !2 z".split()
# Bytes that mean much in MessagePack. Few runs of them are well formed.
PACKED_BYTES = [0, 0, 1, 2, 97, 127, 129, 144, 145, 146, 160, 161, 192, 194, 195, 196,
                *range(202, 213), *range(217, 225), 255]
# Redis drops an idempotence record on a real timer, so none may fall due: no old entry's, and none
# with a short duration.
UNREPEATABLE = re.compile(r'XIDMPRECORD .* \W*\d{1,12}(-.*|")?$|(?i:.*IDMP-DURATION [1-9]( |$))')


def sha1(body: str) -> str:
    return hashlib.sha1(body.replace("\\n", "\n").encode()).hexdigest()


class Generator:
    """Each seed has its own mix, so that some runs dwell on trimming and others on blocking."""

    def __init__(self, seed: int, restarts: bool) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.streams = ["s", "t", "u"][:self.pick([1, 2, 2, 3])]
        self.groups = ["g", "h", "G"][:self.pick([1, 2, 3])]
        self.explicit_ids = self.pick([0.02, 0.02, 0.5, 1])
        self.mistakes = self.pick([0.01, 0.05, 0.25])
        self.steps_back = self.chance(0.15)
        self.restarts = restarts and self.chance(0.1)
        self.scripted = self.pick([0, 0.02, 0.3])
        self.databases = self.pick(["0", "0", "0", "0|0|1"])
        self.is_monitored = self.chance(0.15)
        self.has_monitor = False
        self.last_command = "xadd"
        self.ids: dict[str, list[str]] = {}
        self.key, self.now_ms, self.counter = "s", START_MS, 0
        self.in_multi: set[str] = set()
        self.senders = SENDERS
        self.ids_ran_out = False
        usual: list[tuple[Callable[[], str], float]] = [
            (self.xadd, 20), (self.xtrim, 2), (self.xdel, 4), (self.xrange, 3), (self.xread, 4),
            (self.xreadgroup, 14), (self.xack, 4), (self.xnack, 3), (self.xclaim, 5),
            (self.xautoclaim, 4), (self.xpending, 5), (self.xgroup, 6), (self.xinfo, 8),
            (self.xsetid, 1), (self.idempotence, 1), (self.keys, 1.5), (self.config, 0.7),
            (self.transaction, 2), (self.strings, 2), (self.collections, 2), (self.lists, 3),
            (self.zsets, 2), (self.publish, 0.5), (self.advance, 7), (self.script, 2),
            (self.client_needs, 4), (self.packing, 1), (self.figures, 3)]
        self.makers = [maker for maker, _ in usual]
        self.weights = [weight * self.pick([0.2, 1, 1, 3]) for _, weight in usual]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one(self, choices: str) -> str:
        return self.pick(choices.split("|"))

    def maybe(self, probability: float, text: str) -> str:
        return text if self.chance(probability) else ""

    def shuffled(self, *parts: str) -> str:
        return " ".join(self.random.sample(parts, len(parts)))

    def some(self, make: Callable[[], str]) -> list[str]:
        return [make() for _ in range(self.pick([1, 1, 2, 3, 6]))]

    def number(self, most: int) -> str:
        return self.pick(ODD_NUMBERS) if self.chance(0.02) else str(self.random.randint(0, most))

    def other(self, usual: str) -> str:
        """A key that is usually of the right type."""
        return self.one("s|t|k|l|m|z|hash|set|none") if self.chance(0.03) else self.one(usual)

    def stream(self) -> str:
        self.key = self.other("|".join(self.streams))
        return self.key

    def group(self) -> str:
        return f"{self.stream()} {self.pick(self.groups)}"

    def consumer(self) -> str:
        return self.one("al|al|bo|bo|cy|Di")

    def id(self) -> str:
        known = self.ids.get(self.key)
        if not known or self.chance(0.04):
            return self.pick(ODD_IDS) if self.chance(0.6) else self.number(9)
        chosen = self.pick(known[-self.pick([3, 8, 20, 60]):])
        return chosen.split("-")[0] if self.chance(0.07) else chosen

    def bound(self, end: str) -> str:
        return end if self.chance(0.5) else self.maybe(0.25, "(") + self.id().strip('"')

    def id_block(self) -> str:
        ids = self.some(self.id)
        return f"IDS {len(ids)} {' '.join(ids)}"

    def policy(self) -> str:
        return self.maybe(0.6, self.one("KEEPREF|DELREF|ACKED|ACKED"))

    def count(self, probability: float) -> str:
        return self.maybe(probability, f"COUNT {self.number(4)}")

    def block(self) -> str:
        return self.maybe(0.3, f"BLOCK {self.number(30)}")

    def trim(self) -> str:
        sign = self.one("|=|~|~")
        by = f"MAXLEN {sign} {self.number(25)}" if self.chance(0.6) else f"MINID {sign} {self.id()}"
        if sign != "~":
            return self.shuffled(by, self.policy())
        # Redis logs a `~` trim as an exact one, which with a policy can replay differently.
        policy = "" if self.restarts else self.policy()
        return self.shuffled(by, policy, self.maybe(0.3, f"LIMIT {self.number(9)}"))

    def xadd(self) -> str:
        key, new_id, once = self.stream(), "*", ""
        if self.chance(self.explicit_ids):
            self.counter += self.pick([0, 0, 1, 1, 2, 250, 70000])
            new_id = f"{self.counter}{self.one('|-*|-*|-1|-300')}"
            new_id = self.id() if self.chance(0.03) else new_id
        elif self.chance(0.15):
            once = self.one("IDMP p 1|IDMP p 2|IDMP p 3|IDMP q 1|IDMPAUTO p|IDMPAUTO r")
        names = self.one("f|f|f|f g|g f|f f|5").split()
        fields = " ".join(f"{name} {self.pick(VALUES[:2] if once else VALUES)}" for name in names)
        options = self.shuffled(self.maybe(0.1, self.trim()), self.maybe(0.05, "NOMKSTREAM"), once)
        return f"XADD {key} {options} {new_id} {fields}"

    def xtrim(self) -> str:
        return f"XTRIM {self.stream()} {self.trim()}"

    def xdel(self) -> str:
        if self.chance(0.3):
            return f"XDEL {self.stream()} {' '.join(self.some(self.id))}"
        head = f"XDELEX {self.stream()}" if self.chance(0.4) else f"XACKDEL {self.group()}"
        return f"{head} {self.shuffled(self.policy(), self.id_block())}"

    def xrange(self) -> str:
        key, low, high, count = self.stream(), self.bound("-"), self.bound("+"), self.count(0.8)
        return self.pick([f"XRANGE {key} {low} {high} {count}", f"XLEN {key}",
                          f"XREVRANGE {key} {high} {low} {count}"])

    def sources(self, usual: str) -> str:
        pairs = [(self.stream(), self.one(usual) if self.chance(0.85) else self.id())
                 for _ in range(self.pick([1, 1, 1, 2]))]
        return "STREAMS " + " ".join(word for column in zip(*pairs) for word in column)

    def xread(self) -> str:
        return f"XREAD {self.shuffled(self.count(0.8), self.block())} {self.sources('$|$|+')}"

    def xreadgroup(self) -> str:
        options = self.shuffled(f"GROUP {self.pick(self.groups)} {self.consumer()}",
                                self.count(0.7), self.block(), self.maybe(0.1, "NOACK"),
                                self.maybe(0.2, f"CLAIM {self.number(self.pick([20, 500]))}"))
        return f"XREADGROUP {options} {self.sources('>|>|>|>|>|>|0')}"

    def xack(self) -> str:
        return f"XACK {self.group()} {' '.join(self.some(self.id))}"

    def retry_count(self) -> str:
        return self.maybe(0.2, f"RETRYCOUNT {self.number(5)}")

    def xnack(self) -> str:
        head = f"XNACK {self.group()} {self.one('SILENT|FAIL|FATAL')}"
        options = self.shuffled(self.id_block(), self.retry_count(), self.maybe(0.3, "FORCE"))
        return f"{head} {options}"

    def xclaim(self) -> str:
        head = f"XCLAIM {self.group()} {self.consumer()} {self.number(self.pick([0, 40]))}"
        time = self.pick([self.now_ms - 9, self.now_ms + 9, self.number(3)])
        options = self.shuffled(
            self.maybe(0.2, f"IDLE {self.number(50)}"), self.retry_count(),
            self.maybe(0.15, f"TIME {time}"),
            self.maybe(0.3, "FORCE"), self.maybe(0.4, "JUSTID"),
            self.maybe(0.1, f"LASTID {self.id()}"))
        return f"{head} {' '.join(self.some(self.id))} {options}"

    def xautoclaim(self) -> str:
        head = f"XAUTOCLAIM {self.group()} {self.consumer()} {self.number(self.pick([0, 40, 400]))}"
        options = self.shuffled(self.count(0.8), self.maybe(0.5, "JUSTID"))
        return f"{head} {self.bound('0')} {options}"

    def xpending(self) -> str:
        return f"XPENDING {self.group()} " + self.maybe(0.7, (
            f"{self.maybe(0.3, 'IDLE ' + self.number(40))} {self.bound('-')} {self.bound('+')} "
            f"{self.number(12)} {self.maybe(0.4, self.consumer())}"))

    def xgroup(self) -> str:
        group = self.group()
        position = self.pick(["0", "$", self.id()])
        read = self.maybe(0.3, f"ENTRIESREAD {self.number(20)}")
        create = f"CREATE {group} {position} {self.shuffled(read, self.maybe(0.6, 'MKSTREAM'))}"
        return "XGROUP " + self.random.choices(
            [create, f"SETID {group} {position} {read}", f"DESTROY {group}",
             f"CREATECONSUMER {group} {self.consumer()}", f"DELCONSUMER {group} {self.consumer()}"],
            [10, 3, 0.7, 1, 2])[0]

    def xinfo(self) -> str:
        key = self.stream()
        return "XINFO " + self.pick([f"STREAM {key}", f"STREAM {key} FULL {self.count(0.7)}",
                                     f"GROUPS {key}", f"GROUPS {key}", f"CONSUMERS {self.group()}"])

    def xsetid(self) -> str:
        return f"XSETID {self.stream()} {self.id()} " + self.shuffled(
            self.maybe(0.4, f"ENTRIESADDED {self.number(60)}"),
            self.maybe(0.4, f"MAXDELETEDID {self.id()}"))

    def idempotence(self) -> str:
        if self.chance(0.6):
            return f"XIDMPRECORD {self.stream()} {self.one('p|q')} {self.one('1|2|3')} {self.id()}"
        return f"XCFGSET {self.stream()} " + self.shuffled(
            self.maybe(0.6, f"IDMP-MAXSIZE {self.number(3)}"),
            self.maybe(0.4, f"IDMP-DURATION {self.one('0|100|500|86401')}"))

    def keys(self) -> str:
        key, to = self.one("s|t|u|k|l|m|z|hash|set"), self.one("s|t|u|l|k")
        only_if = self.maybe(0.4, self.one("NX|XX|GT|LT|XX LT"))
        pattern = self.one("ha*|[h]a?h|ha[^a-r]h|se*t|n*e|[j-k]|\\z|*a*sh*")
        return self.one(
            f"DEL {key} {to}|UNLINK {key} {to}|"
            f"EXISTS {key} {to}|TYPE {key}|RENAME {key} {to}|DBSIZE|KEYS {pattern}|"
            f"PEXPIRE {key} {self.number(90)} {only_if}|EXPIRE {key} {self.number(3)} {only_if}|"
            f"TTL {key}|PTTL {key}|PERSIST {key}|TIME|PING|ECHO {key}|"
            + self.pick(["FLUSHALL", "FLUSHDB ASYNC", "PING x", "BOGUS x", "DBSIZE", "TIME"]))

    def config(self) -> str:
        name, values = self.pick([("stream-node-max-entries", "0|1|2|3|3|5|8|100|-1"),
                                  ("stream-node-max-bytes", "0|60|100|200|4096|1kb|x"),
                                  ("stream-idmp-maxsize", "0|2|100")])
        if self.restarts or self.chance(0.1):
            return f"CONFIG GET {name}"
        return f"CONFIG SET {name} {self.one(values)}"

    def transaction(self) -> str:
        return self.one(f"MULTI|MULTI|MULTI|WATCH {self.other('s|t|k|l|z|hash|set')}|"
                        f"WATCH {self.stream()}|{self.one('EXEC|DISCARD|UNWATCH')}")

    def strings(self) -> str:
        key, value = self.other("k"), self.pick(VALUES[:9] + ODD_NUMBERS)
        options = self.shuffled(self.one("||NX|XX"), self.maybe(0.2, "GET"), self.one(
            f"||KEEPTTL|PX {self.number(60)}|EX {self.number(2)}|PXAT {self.now_ms + 5}"))
        return self.pick([f"SET {key} {value} {options}", f"SETNX {key} {value}", f"GET {key}",
                          f"INCR {key}", f"DECR {key}", f"INCRBY {key} {self.number(9)}"])

    def collections(self) -> str:
        key, name, value = self.other("hash"), self.pick(MEMBERS), self.pick(VALUES[:9])
        names, members = " ".join(self.some(lambda: self.pick(MEMBERS))), self.other("set")
        return self.one(
            f"HSET {key} {name} {value}|HSETNX {key} {name} {value}|HGET {key} {name}|HLEN {key}|"
            f"HGETALL {key}|HDEL {key} {names}|HINCRBY {key} {name} {self.number(9)}|"
            f"HEXISTS {key} {name}|SADD {members} {names}|SREM {members} {names}|"
            f"SISMEMBER {members} {name}|SCARD {members}|SMEMBERS {members}")

    def index(self) -> str:
        # A quote in the middle of a word is beyond the recorder's `split`.
        return (self.maybe(0.4, "-") + self.number(4)).replace('-""', "-")

    def lists(self) -> str:
        key, to, item = self.other("l|m"), self.other("l|m"), self.pick(MEMBERS[:3])
        ends = f"{self.one('LEFT|RIGHT')} {self.one('LEFT|RIGHT')}"
        timeout, side = self.one("0|0.01|0.02|0.0051|0.05|-1|x"), self.one("L|R")
        return self.one(
            f"{side}PUSH {key} {item}|{side}PUSH {key} {item} b|{side}POP {key}|LLEN {key}|"
            f"{side}POP {key} {self.number(3)}|LRANGE {key} {self.index()} {self.index()}|"
            f"LREM {key} {self.index()} {item}|LMOVE {key} {to} {ends}|B{side}POP {key} {timeout}|"
            f"B{side}POP {key} {to} {timeout}|BLMOVE {key} {to} {ends} {timeout}")

    def zsets(self) -> str:
        key, name = self.other("z"), self.pick(MEMBERS)
        low, high = (self.maybe(0.3, "(") + self.pick(SCORES) for _ in range(2))
        flags = self.shuffled(self.one("|||NX|XX"), self.one("|||GT|LT"), self.one("||CH|INCR"))
        scores = self.maybe(0.5, "WITHSCORES")
        limit, back = self.maybe(0.3, f"LIMIT {self.index()} {self.index()}"), self.one("|REV")
        return self.one(
            f"ZADD {key} {flags} {self.pick(SCORES)} {name}|ZADD {key} 1 a {low} {name}|"
            f"ZREM {key} {name}|ZSCORE {key} {name}|ZCARD {key}|ZPOPMIN {key} {self.one('|2|0')}|"
            f"ZRANGE {key} {self.index()} {self.index()} {self.shuffled(scores, back)}|"
            f"ZRANGE {key} {low} {high} {self.shuffled('BYSCORE', scores, limit, back)}|"
            f"ZRANGEBYSCORE {key} {low} {high} {self.shuffled(scores, limit)}")

    def publish(self) -> str:
        return f"PUBLISH {self.one('news|jobs')} {self.pick(VALUES)}"

    def client_needs(self) -> str:
        key, to = self.one("s|t|u|k|l|z|hash|set"), self.one("s|t|u|l|k")
        text, table, scores, items = (self.other(name) for name in ("k", "hash", "z", "l"))
        name, value, at = self.pick(MEMBERS), self.pick(VALUES[:9]), self.now_ms + 20
        low, high = (self.maybe(0.3, "(") + self.pick(SCORES) for _ in range(2))
        database = self.one(self.databases)
        match = self.maybe(0.5, f"MATCH {self.one('1*|[ab]|*')}")
        kind = self.maybe(0.5, f"TYPE {self.one('stream|STRING|list|other')}")
        copy = self.shuffled(self.maybe(0.5, "REPLACE"), self.maybe(0.3, f"DB {database}"))
        return self.one(
            f"COPY {key} {to} {copy}|COPY {key} {to} {copy}|SELECT {database}|SELECT {database}|"
            f"SCAN 0 {self.shuffled(f'MATCH {key}', 'COUNT 1000', kind)}|SSCAN set 0 {match}|"
            f"HSCAN {table} 0 {match} {self.maybe(0.3, 'NOVALUES')}|ZSCAN {scores} 0 {match}|"
            f"SETEX {text} {self.number(2)} {value}|PSETEX {text} {self.number(60)} {value}|"
            f"DECRBY {text} {self.number(9)}|GETSET {text} {value}|GETDEL {text}|MGET {key} k|"
            f"MSET {text} {value} n 1|HMSET {table} {name} {value}|HMGET {table} {name} a|"
            f"HKEYS {table}|HVALS {table}|PEXPIREAT {key} {at}|EXPIREAT {key} {at // 1000 + 1}|"
            f"SADD one a|SPOP one {self.one('|0|1|2|-1')}|LINDEX {items} {self.index()}|"
            f"LTRIM {items} {self.index()} {self.index()}|ZCOUNT {scores} {low} {high}|"
            f"ZINCRBY {scores} {self.pick(SCORES)} {name}|ZMSCORE {scores} {name} a|"
            f"ZREMRANGEBYSCORE {scores} {low} {high}|PUBSUB NUMSUB news jobs|PUBSUB NUMPAT|"
            f"ZREMRANGEBYRANK {scores} {self.index()} {self.index()}|PUBSUB CHANNELS n*")

    def script(self) -> str:
        body = self.pick(self.senders)
        if self.chance(0.3):
            return "SCRIPT " + self.pick([f'LOAD "{body}"', f'LOAD "{body}"', "FLUSH", "KILL",
                                          f"EXISTS {sha1(body)} none"])
        values = [self.pick(LUA_VALUES).strip() for _ in range(2)]
        return f'EVAL "return {self.pick(LUA_FORMS).strip().format(*values)}" 1 k 5'

    def packing(self) -> str:
        layout = "".join(self.some(lambda: self.pick(STRUCT_OPTIONS)))
        values = ", ".join(self.one("0|1|2|-7|300|2^40|-2.5|'12'|'abc'") for _ in range(6))
        data = f"string.char({', '.join(self.some(lambda: str(self.pick(PACKED_BYTES))))})"
        packed = f"struct.pack('{layout}', {values})"
        call = self.pick([packed, f"struct.size('{layout}')",
                          f"struct.unpack('{layout}', {packed}, {self.one('1|1|2')})",
                          f"struct.unpack('{layout}', string.rep({data}, 3))",
                          f"cmsgpack.unpack_limit({data}, {self.one('0|1|2')}, {self.one('0|1')})"])
        # Packed again, a result keeps its fraction and a nil its place.
        return f'EVAL "return cmsgpack.pack(0, {call})" 0'

    def figures(self) -> str:
        if self.restarts:  # what Redis replays counts too, and so do the recorder's commands
            return "DBSIZE"
        if self.chance(0.03):
            return "CONFIG RESETSTAT"
        code = self.one("ERR|ERR|WRONGTYPE|NOGROUP|BUSYGROUP|EXECABORT|NOSCRIPT")
        return f'EVAL "{FIGURE}" 0 ' + self.pick([
            "persistence rdb_changes_since_last_save:(%d+)",
            "clients total_blocking_keys:(%d+).-on_nokey:(%d+)",
            "stats total_error_replies:(%d+)", f"errorstats errorstat_{code}:count=(%d+)",
            f"commandstats _{self.last_command}:calls=(%d+).-rejected_calls=(%d+),(%S+)"])

    def through_script(self, command: str) -> str:
        body, read_only = self.pick(self.senders), self.maybe(0.1, "_RO")
        return self.pick([f'EVAL{read_only} "{body}" 0 {command}',
                          f"EVALSHA{read_only} {sha1(body)} 0 {command}"])

    def advance(self) -> str:
        step_ms = self.pick([1, 1, 1, 2, 3, 5, 10, 21, 40])
        if self.steps_back and self.chance(0.1):
            self.now_ms -= step_ms
            return f"SIM CLOCK -{step_ms}"
        self.now_ms += step_ms
        return f"SIM ADVANCE {step_ms}"

    def spoil(self, command: str) -> str:
        """One slip: a word lost, doubled, moved, replaced or added, or the wrong case."""
        name, *words = re.findall(r'"[^"]*"|\S+', command)
        at = self.random.randint(0, len(words))
        stray = self.pick(self.pick([KEYWORDS, ODD_IDS, ODD_NUMBERS]))
        before, here, after = words[:at], words[at:at + 1], words[at + 1:]
        return " ".join([name, *self.pick([
            before, before + after, before + here + here + after, before + after + here,
            before + [stray] + after, before + [stray] + here + after, words + words[at:],
            [word.lower() for word in words]])])

    def opening(self) -> list[tuple[str, str]]:
        commands = [f"CONFIG SET stream-node-max-entries {self.one('2|3|4|7|100')}"]
        if self.restarts and self.chance(0.6):
            commands.append("CONFIG SET appendonly yes")
        return [("", command) for command in commands]

    def next(self, connected: list[str], blocked: list[str]) -> tuple[str, str]:
        """A client and its command."""
        free = [name for name in CLIENTS if name not in blocked]
        if blocked and (len(free) < 2 or self.chance(0.01)) or connected and self.chance(0.002):
            victim = self.pick(blocked or connected)
            if not victim and not free:  # the default client has no name to be crashed by
                victim = max(blocked)
            if victim:
                self.in_multi.discard(victim)
                return "sim", f"SIM CRASH {victim}"
        if self.restarts and self.chance(0.01):
            if self.chance(0.6):
                return "admin", "SAVE"
            self.in_multi.clear()
            self.has_monitor = False
            return "sim", "SIM RESTART"
        if self.is_monitored and not self.has_monitor:
            self.has_monitor = True
            return "spy", "MONITOR"
        if self.chance(0.003):
            return "fan", self.one("SUBSCRIBE news|SUBSCRIBE news jobs|UNSUBSCRIBE news|PING|GET k|"
                                   "PSUBSCRIBE n*|PSUBSCRIBE j?bs|PUNSUBSCRIBE n*")
        name = self.pick(free)
        if self.in_multi and self.chance(0.7):
            name = self.pick(sorted(self.in_multi))
        command = self.random.choices(self.makers, self.weights)[0]()
        if command.startswith("SIM"):
            return "sim", command
        if name in self.in_multi and self.chance(0.25):
            command = "EXEC"
        if self.chance(self.mistakes) and not command.startswith(UNSPOILT):
            command = self.spoil(command)
        command = " ".join(command.split())
        # After a step back Redis's claim order is not by time: a known deviation.
        deviates = self.steps_back and " CLAIM " in command.upper()
        # A failed XADD leaves its producer tracked until that same real timer comes round.
        self.ids_ran_out |= command.startswith(("XADD", "XSETID")) and f"{TOP}-{TOP}" in command
        deviates |= self.ids_ran_out and " IDMP" in command.upper()
        if deviates or UNREPEATABLE.match(command):
            return name, "PING"
        return name, self.through_script(command) if self.chance(self.scripted) else command

    def learn(self, name: str, command: str, reply: str) -> None:
        if (word := command.split()[0].lower()) not in RECORDERS_OWN:
            self.last_command = word
        if command == "MULTI" and reply == "OK":
            self.in_multi.add(name)
        elif command.startswith("EXEC") or command == "DISCARD":
            self.in_multi.discard(name)
        elif command.startswith("XADD") and reply.startswith('"'):
            self.ids.setdefault(command.split()[1], []).append(reply.strip('"'))
