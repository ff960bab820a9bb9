# 16-slow-worker. alice, bob and carol each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "reports", me, "COUNT", 1, "BLOCK", 1000,
                              "CLAIM", 5000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


def handle(entry_id, fields):
    token = 1  # TODO: a later owner must have a higher token.
    for page in range(1, int(fields["pages"]) + 1):
        # TODO: show that you are alive, and stop if the report is no longer yours.
        streamlab.write_page(fields, page, token)
    r.xack("jobs", "reports", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
