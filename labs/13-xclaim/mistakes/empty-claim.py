# fails: own-work. It sends the mail whether or not its claim succeeded.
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
        entry_id = pending["message_id"]
        entries = r.xrange("jobs", entry_id, entry_id)
        r.xclaim("jobs", "mail", me, 5000, [entry_id])
        handle(entries)
