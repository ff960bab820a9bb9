# 25-scripts. alice, bob and carol each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def heartbeat(entry_id):
    # TODO: a pause can come between the question and the claim.
    if not r.xpending_range("jobs", "reports", entry_id, entry_id, 1, me):
        return False
    r.xclaim("jobs", "reports", me, 0, [entry_id], justid=True)
    return True


def file(entry_id, fields):
    # TODO: only the owner may file, all in one step, and a refused price goes to rejected.
    r.xadd("billed", {"job": fields["job"]})
    try:
        r.incrby("revenue", fields["price"])
    except redis.ResponseError as error:
        print(fields["job"], error)
    r.xack("jobs", "reports", entry_id)


def handle(entry_id, fields):
    for page in range(1, int(fields["pages"]) + 1):
        if not heartbeat(entry_id):
            return
        streamlab.write_page(fields, page)
    file(entry_id, fields)


cursor = "0-0"
while True:
    cursor, entries, trimmed = r.xautoclaim("jobs", "reports", me, 5000, cursor, count=1)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    for entry_id, fields in entries:
        handle(entry_id, fields)

    block = 2000 if cursor == "0-0" else None  # Wait only between passes.
    for stream, entries in r.xreadgroup("reports", me, {"jobs": ">"}, count=1, block=block):
        for entry_id, fields in entries:
            handle(entry_id, fields)
