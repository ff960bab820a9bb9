# fails: few-repeats. The limit is in mails, and 400 ms is time enough for 20 quick ones.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = r.get("position") or "0-0"
saved_at = time.time()

while True:
    for stream, entries in r.xread({"jobs": last}, block=1000):
        for entry_id, fields in entries:
            streamlab.send_mail(fields)
            last = entry_id
            if time.time() - saved_at >= 0.4:
                r.set("position", last)
                saved_at = time.time()
