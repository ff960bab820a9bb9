# fails: no-busy-polling. The end of a history is [["jobs", []]], which counts as true.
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


while reply := r.xreadgroup("mail", me, {"jobs": "0"}, count=10):
    handle(reply[0][1])
while True:
    handle(read(">"))
