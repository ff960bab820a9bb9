# 14-sweeper. alice and bob each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


while True:
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=10, block=0):
        handle(entries)

    # TODO: this sweep never finds dave's entries, for two reasons.
    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, "0-0", count=10)
    handle(entries)
