# 20-retention. alice runs this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=5000)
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

    # TODO: remove what is over an hour old, unless a group still needs it.
