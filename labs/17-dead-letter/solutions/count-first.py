# Look at the count before trying, which also stops a job that crashes its workers. With COUNT 1,
# such a job uses up no other job's deliveries. Copy first: a crash then leaves the job pending.
# Not covered: in a long outage every mail is given up, and jobs:dead needs someone to read it.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def handle(entry_id, fields):
    mine = r.xpending_range("jobs", "mail", entry_id, entry_id, count=1, consumername=me)
    if not mine:  # Another worker has taken it over.
        return
    if mine[0]["times_delivered"] > 3:
        r.xadd("jobs:dead", {**fields, "source": entry_id})
        r.xack("jobs", "mail", entry_id)
        return
    try:
        streamlab.send_mail(fields)
    except streamlab.ServiceError as error:
        print("left pending:", entry_id, error)
    else:
        r.xack("jobs", "mail", entry_id)


cursor = "0-0"
while True:
    # XAUTOCLAIM, unlike CLAIM, also clears and names what was trimmed while it was pending.
    cursor, entries, trimmed = r.xautoclaim("jobs", "mail", me, 5000, cursor, count=1)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    for entry_id, fields in entries:
        handle(entry_id, fields)

    block = 1000 if cursor == "0-0" else None  # Wait only between passes.
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=1, block=block):
        for entry_id, fields in entries:
            handle(entry_id, fields)
