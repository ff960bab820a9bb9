# Turn "now" into a real ID once, and from then on read from the last ID seen.
# The position is only in memory, so a restart skips what came meanwhile: lab 05 saves it.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

newest = r.xrevrange("jobs", count=1)
last = newest[0][0] if newest else "0-0"

while True:
    for stream, entries in r.xread({"jobs": last}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.show(fields)
            last = entry_id
