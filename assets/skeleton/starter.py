# NN-name. alice and bob each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

# TODO: a crash loses an order.
while True:
    for stream, entries in r.xreadgroup("depot", me, {"orders": ">"}, count=1, block=1000):
        for entry_id, fields in entries:
            r.xack("orders", "depot", entry_id)
            streamlab.ship(fields)
