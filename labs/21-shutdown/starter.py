# 21-shutdown. Every worker runs this file, each under a name that is never used again.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "mail", me, "COUNT", 10, "BLOCK", 1000,
                              "CLAIM", 300_000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


# TODO: leave when streamlab.stopping() is true, with no mail and no name left behind.
while True:
    for entry_id, fields in read():
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)
