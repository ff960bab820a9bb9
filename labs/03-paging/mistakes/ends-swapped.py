# fails: nothing-lost. XREVRANGE takes the high end first.
import redis

import streamlab

r = redis.Redis(decode_responses=True)


def walk(read, start, end, visit):
    while page := read("jobs", start, end, count=10):
        for entry_id, fields in page:
            visit(fields)
            start = "(" + entry_id


walk(r.xrange, "-", "+", streamlab.export)
walk(r.xrevrange, "-", "+", streamlab.display)
