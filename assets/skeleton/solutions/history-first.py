# First the history (0), until it is empty. Then new entries (>).
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("depot", me, {"orders": start}, count=1, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        if fields:
            streamlab.ship(fields)
        else:
            print("lost: trimmed or deleted while it was pending", entry_id)
        r.xack("orders", "depot", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
