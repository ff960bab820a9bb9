# fails: attempts-capped. Each worker counts for itself, and a crash sets it back to 0.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()
failures = {}


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "mail", me, "COUNT", 1, "BLOCK", 1000,
                              "CLAIM", 5000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


def handle(entry_id, fields):
    try:
        streamlab.send_mail(fields)
    except streamlab.ServiceError as error:
        print("left pending:", entry_id, error)
        failures[entry_id] = failures.get(entry_id, 0) + 1
        if failures[entry_id] == 3:
            r.xadd("jobs:dead", fields)
            r.xack("jobs", "mail", entry_id)
    else:
        r.xack("jobs", "mail", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
