# Finish the mail in hand, give back the rest of the batch, and only then delete the name.
# A mail that fails ends the worker, and waits five minutes for a claim: see lab 17 for better.
# This is for a stream whose pending entries are never trimmed, as with ACKED in lab 20: CLAIM
# would leave those pending for ever. XAUTOCLAIM clears and reports them, as in lab 14.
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

r.xgroup_delconsumer("jobs", "mail", me)
