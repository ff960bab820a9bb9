# Requests wait in a sorted set, by due time. If the set changes after WATCH, EXEC does nothing.
# All schedulers WATCH the one set, so more of them add safety but no speed. Each must come back
# under its name, since nobody claims what it had pending.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("scheduler", me, {"requests": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def accept(requests):
    for request_id, fields in requests:
        with r.pipeline() as pipe:
            if fields.get("due", "").isdecimal():
                pipe.zadd("delayed", {request_id: int(fields["due"])})
            else:
                pipe.xadd("requests:dead", {"source": request_id})
            pipe.xack("requests", "scheduler", request_id)
            stored, _ = pipe.execute(raise_on_error=False)
        if isinstance(stored, redis.ResponseError):  # EXEC has run the XACK anyway.
            raise RuntimeError(f"{request_id} was acknowledged, but not stored") from stored


def move_one():
    # Returns whether anything was due.
    with r.pipeline() as pipe:
        pipe.watch("delayed")
        due = pipe.zrangebyscore("delayed", "-inf", time.time() * 1000, start=0, num=1,
                                 withscores=True)
        if not due:
            return False
        request_id, due_ms = due[0]
        found = pipe.xrange("requests", request_id, request_id)
        pipe.multi()
        if found:
            pipe.xadd("jobs", found[0][1])
        else:  # It was trimmed while it waited.
            pipe.xadd("requests:dead", {"source": request_id})
        pipe.zrem("delayed", request_id)
        try:
            added, _ = pipe.execute(raise_on_error=False)
        except redis.WatchError:
            return True
    if isinstance(added, redis.ResponseError):  # EXEC has run the ZREM anyway.
        r.zadd("delayed", {request_id: due_ms})
        raise RuntimeError(f"{request_id} could not be moved, and was put back") from added
    return True


while requests := read("0"):
    accept(requests)
while True:
    accept(read(">"))
    while move_one():
        pass
