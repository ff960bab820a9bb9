# Each page starts just past the last entry of the one before: "(" leaves that entry out.
# Pages are no snapshot: on a stream that grows, the forward walk takes in the new entries too.
import redis

import streamlab

r = redis.Redis(decode_responses=True)


def walk(read, start, end, visit):
    while page := read("jobs", start, end, count=10):
        for entry_id, fields in page:
            visit(fields)
            start = "(" + entry_id


walk(r.xrange, "-", "+", streamlab.export)
walk(r.xrevrange, "+", "-", streamlab.display)
