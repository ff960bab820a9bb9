# 12-crash. alice and bob each run this file, and run it again from the top after a crash.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


# TODO: finish what this worker had been given before it crashed.

while True:
    handle(read(">"))
