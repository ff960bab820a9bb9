# fails: in-order. The dead owner's entries wait to be idle, while new ones overtake them.
import sys
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while me == "router":
    event = streamlab.next_event()
    number = int(event["account"]) % 3 + 1
    r.xadd(f"events:{number}", event)

stream = sys.argv[1]


def handle(entries):
    for entry_id, fields in entries:
        while True:  # Moving on would let a later event overtake this one.
            try:
                streamlab.apply(fields)
                break
            except streamlab.ServiceError:
                time.sleep(0.5)
        r.xack(stream, "bank", entry_id)


while True:
    handle(r.xautoclaim(stream, "bank", me, 5000)[1])
    for _, entries in r.xreadgroup("bank", me, {stream: ">"}, count=10, block=5000):
        handle(entries)
