# One page on each turn of the loop. After the last page the cursor is "0-0" again by itself.
# A page of 10 is safe only while 10 mails take well under 5 s: the last one waits for the rest.
# Not covered: a mail goes out twice if it takes over 5 s, or its sender dies before the XACK
# (labs 15 and 16), and one that always fails is never given up (lab 17).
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

    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, cursor, count=10)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    handle(entries)
