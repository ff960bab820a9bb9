# List what has been idle for 5 s, and claim one entry at a time. Another worker may be quicker,
# so only what XCLAIM returns is sent.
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

    for pending in r.xpending_range("jobs", "mail", min="-", max="+", count=10, idle=5000):
        handle(r.xclaim("jobs", "mail", me, 5000, [pending["message_id"]]))
