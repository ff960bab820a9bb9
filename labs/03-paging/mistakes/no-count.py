# fails: small-pages. It asks for the whole stream at once.
import redis

import streamlab

r = redis.Redis(decode_responses=True)


def walk(read, start, end, visit):
    while page := read("jobs", start, end):
        for entry_id, fields in page:
            visit(fields)
            start = "(" + entry_id


walk(r.xrange, "-", "+", streamlab.export)
walk(r.xrevrange, "+", "-", streamlab.display)
