# fails: nothing-lost. A first read that times out brings no ID, so $ is used again.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

last = "$"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.show(fields)
            last = entry_id
