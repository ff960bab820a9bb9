# 22-delayed-jobs. alice and bob each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("scheduler", me, {"requests": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def accept(requests):
    for request_id, fields in requests:
        with r.pipeline() as pipe:  # MULTI ... EXEC
            # TODO: not now, but at int(fields["due"]).
            pipe.xadd("jobs", fields)
            pipe.xack("requests", "scheduler", request_id)
            pipe.execute()


while requests := read("0"):
    accept(requests)
while True:
    accept(read(">"))
