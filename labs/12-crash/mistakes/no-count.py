# fails: small-pages. It asks for the whole history at once.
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


for stream, entries in r.xreadgroup("mail", me, {"jobs": "0"}):
    handle(entries)
while True:
    handle(read(">"))
