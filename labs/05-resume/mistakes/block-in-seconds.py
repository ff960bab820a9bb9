# fails: no-busy-polling. BLOCK takes milliseconds, not seconds.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = r.get("position") or "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1):
        for entry_id, fields in entries:
            streamlab.send_mail(fields)
            last = entry_id
            r.set("position", last)
