# fails: nothing-lost. With no saved position, it skips the jobs that are waiting.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = r.get("position") or "$"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.send_mail(fields)
            last = entry_id
            r.set("position", last)
