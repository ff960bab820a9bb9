# fails: no-effect-twice. The min-idle-time is in milliseconds, not in seconds.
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

    for pending in r.xpending_range("jobs", "mail", min="-", max="+", count=10, idle=5):
        handle(r.xclaim("jobs", "mail", me, 5, [pending["message_id"]]))
