# 05-resume. alice runs this file, and runs it again from the top after a crash.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = "0-0"  # TODO: after a crash, this is the beginning again.

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.send_mail(fields)
            last = entry_id
