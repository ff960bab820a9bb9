# fails: pending-drained. It never acknowledges.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while True:
    for stream, entries in r.xreadgroup("depot", me, {"orders": ">"}, count=1, block=1000):
        for entry_id, fields in entries:
            streamlab.ship(fields)
