# fails: no-busy-polling. Without BLOCK, it asks again as fast as it can.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

newest = r.xrevrange("jobs", count=1)
last = newest[0][0] if newest else "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10):
        for entry_id, fields in entries:
            streamlab.show(fields)
            last = entry_id
