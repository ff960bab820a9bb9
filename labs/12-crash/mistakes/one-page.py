# fails: nothing-lost. A history can be longer than one page.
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


handle(read("0"))
while True:
    handle(read(">"))
