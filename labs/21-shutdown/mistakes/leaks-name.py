# fails: no-names-left. Redis never forgets a consumer by itself.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "mail", me, "COUNT", 10, "BLOCK", 1000,
                              "CLAIM", 300_000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


while not streamlab.stopping():
    for entry_id, fields in read():
        if streamlab.stopping():
            r.execute_command("XNACK", "jobs", "mail", "SILENT", "IDS", 1, entry_id)
        else:
            streamlab.send_mail(fields)
            r.xack("jobs", "mail", entry_id)
