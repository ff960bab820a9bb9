# fails: small-pages. Without count=, one XAUTOCLAIM can take 100 entries.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


cursor = "0-0"
while True:
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=1, block=1000):
        handle(entries)

    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, cursor)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    handle(entries)
