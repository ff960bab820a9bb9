# fails: nothing-lost. After a crash the mark is there, and the mail is not.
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
    if r.sadd("done", fields["job"]):
        streamlab.send_mail(fields)
    r.xack("jobs", "mail", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
