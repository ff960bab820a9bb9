# 04-tail. alice and bob each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

while True:
    # TODO: what about the entries that come while show is at work?
    for stream, entries in r.xread({"jobs": "$"}, count=10, block=1000):
        for entry_id, fields in entries:
            streamlab.show(fields)
