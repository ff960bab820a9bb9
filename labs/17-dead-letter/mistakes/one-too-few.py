# fails: not-too-soon. times_delivered includes the delivery in hand.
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
    mine = r.xpending_range("jobs", "mail", entry_id, entry_id, count=1, consumername=me)
    if not mine:  # Another worker has taken it over.
        return
    if mine[0]["times_delivered"] >= 3:
        r.xadd("jobs:dead", {**fields, "source": entry_id})
        r.xack("jobs", "mail", entry_id)
        return
    try:
        streamlab.send_mail(fields)
    except streamlab.ServiceError as error:
        print("left pending:", entry_id, error)
    else:
        r.xack("jobs", "mail", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
