# 28-ordering. The router and the workers each run this file. A worker is given its stream.
import random
import sys

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while me == "router":
    event = streamlab.next_event()
    number = random.randint(1, 3)  # TODO: which events must share a stream?
    r.xadd(f"events:{number}", event)

stream = sys.argv[1]


def handle(entries):
    for entry_id, fields in entries:
        streamlab.apply(fields)  # TODO: it can fail.
        r.xack(stream, "bank", entry_id)


# TODO: this worker may be taking the place of one that died.

while True:
    for _, entries in r.xreadgroup("bank", me, {stream: ">"}, count=10, block=5000):
        handle(entries)
