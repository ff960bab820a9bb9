# 13-xclaim. alice, bob and carol each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


while True:
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=1, block=1000):
        handle(entries)

    # TODO: take over the entries that a dead worker left behind.
