# Save the position after each mail, so a crash repeats one at most.
# It does not cover a second reader on the same key, or a stream trimmed past the position.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = r.get("position") or "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.send_mail(fields)
            last = entry_id
            r.set("position", last)
