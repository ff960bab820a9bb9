# The job's own name is the key: every delivery and every copy has the same one.
# Not covered: a real service forgets a key in time, and a mail can fail (lab 17).
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def handle(entry_id, fields):
    streamlab.send_mail(fields, key=fields["job"])
    r.xack("jobs", "mail", entry_id)


cursor = "0-0"
while True:
    # XAUTOCLAIM, unlike CLAIM, also clears and names what was trimmed while it was pending.
    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, cursor, count=1)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    for entry_id, fields in entries:
        handle(entry_id, fields)

    block = 1000 if cursor == "0-0" else None  # Wait only between passes.
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=1, block=block):
        for entry_id, fields in entries:
            handle(entry_id, fields)
