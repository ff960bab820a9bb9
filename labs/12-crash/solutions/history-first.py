# Read 0 until it is empty: each XACK takes an entry out of the history, so the next page moves up.
# It does not cover a worker that never comes back (lab 13), or a mail that always fails (lab 17).
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        if fields:
            streamlab.send_mail(fields)
        else:
            print("lost: trimmed or deleted while it was pending", entry_id)
        r.xack("jobs", "mail", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
