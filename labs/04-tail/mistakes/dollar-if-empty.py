# fails: nothing-lost. On an empty stream it falls back on $, again and again.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

newest = r.xrevrange("jobs", count=1)
last = newest[0][0] if newest else "$"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.show(fields)
            last = entry_id
