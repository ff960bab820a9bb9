# fails: only-new. 0-0 is before the old entries too.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.show(fields)
            last = entry_id
