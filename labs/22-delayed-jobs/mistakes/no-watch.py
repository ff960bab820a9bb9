# fails: no-effect-twice. Both see the same request, and both transactions go through.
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
            pipe.zadd("delayed", {request_id: int(fields["due"])})
            pipe.xack("requests", "scheduler", request_id)
            pipe.execute()


def move_one():
    due = r.zrangebyscore("delayed", "-inf", time.time() * 1000, start=0, num=1)
    if not due:
        return False
    [(request_id, fields)] = r.xrange("requests", due[0], due[0])
    r.pipeline().xadd("jobs", fields).zrem("delayed", request_id).execute()
    return True


while requests := read("0"):
    accept(requests)
while True:
    accept(read(">"))
    while move_one():
        pass
