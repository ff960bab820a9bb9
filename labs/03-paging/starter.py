# 03-paging. This file runs once, from top to bottom.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

# TODO: this is only the first page.
for entry_id, fields in r.xrange("jobs", "-", "+", count=10):
    streamlab.export(fields)

# TODO: and this only the last.
for entry_id, fields in r.xrevrange("jobs", "+", "-", count=10):
    streamlab.display(fields)
