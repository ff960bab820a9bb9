# fails: nothing-lost. A crash between the SET and the mail skips that mail.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = r.get("position") or "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            last = entry_id
            r.set("position", last)
            streamlab.send_mail(fields)
