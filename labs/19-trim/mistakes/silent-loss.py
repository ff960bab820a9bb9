# fails: nothing-lost. It acknowledges an entry with no body, and tells nobody.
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
            streamlab.show_length(r.xlen("log"))
        r.xack("jobs", "mail", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
