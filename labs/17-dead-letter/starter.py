# 17-dead-letter. alice and bob each run this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "mail", me, "COUNT", 1, "BLOCK", 1000,
                              "CLAIM", 5000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


def handle(entry_id, fields):
    try:
        streamlab.send_mail(fields)
    except streamlab.ServiceError as error:
        # TODO: a mail that fails comes back every 5 s, for ever.
        print("left pending:", entry_id, error)
    else:
        r.xack("jobs", "mail", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
