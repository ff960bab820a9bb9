# fails: no-stealing. After a pause, its heartbeat takes the entry from the new owner.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read():
    # redis-py 4.3's xreadgroup has no argument for CLAIM.
    reply = r.execute_command("XREADGROUP", "GROUP", "reports", me, "COUNT", 1, "BLOCK", 1000,
                              "CLAIM", 5000, "STREAMS", "jobs", ">")
    return reply[0][1] if reply else []


def heartbeat(entry_id):
    r.xclaim("jobs", "reports", me, 0, [entry_id], justid=True)
    return True


def handle(entry_id, fields):
    token = streamlab.new_token(fields)
    for page in range(1, int(fields["pages"]) + 1):
        if not (heartbeat(entry_id) and streamlab.write_page(fields, page, token)):
            return
    r.xack("jobs", "reports", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
