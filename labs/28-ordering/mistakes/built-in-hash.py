# fails: in-order. The hash of a text is another once the router has restarted.
import sys
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while me == "router":
    event = streamlab.next_event()
    number = hash(event["account"]) % 3 + 1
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


cursor = "0-0"
while True:  # All that is pending here is a dead owner's, and older than anything new.
    cursor, entries, trimmed = r.xautoclaim(stream, "bank", me, 0, cursor, count=10)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    handle(entries)
    if cursor == "0-0":
        break

while True:
    for _, entries in r.xreadgroup("bank", me, {stream: ">"}, count=10, block=5000):
        handle(entries)
