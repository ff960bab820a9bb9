# 19-trim. alice runs this file, and runs it again from the top after a crash.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        # TODO: an entry that has lost its body must not vanish without a word.
        if fields:
            streamlab.send_mail(fields)
            r.xadd("log", {"job": fields["job"]})  # TODO: the log grows for ever.
            streamlab.show_length(10)  # TODO: is it?
        r.xack("jobs", "mail", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
