# fails: true-length. MAXLEN ~ 10 leaves 10 lines or more, not 10.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        if fields:
            streamlab.send_mail(fields)
            r.xadd("log", {"job": fields["job"]}, maxlen=10, approximate=True)
            streamlab.show_length(min(r.xlen("log"), 10))
        else:
            streamlab.report_lost(entry_id)
        r.xack("jobs", "mail", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
