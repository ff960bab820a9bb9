# fails: fencing. It checks before each page, but a pause can come after the check.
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
    if not r.xpending_range("jobs", "reports", entry_id, entry_id, count=1, consumername=me):
        return False
    r.xclaim("jobs", "reports", me, 0, [entry_id], justid=True)
    return True


def handle(entry_id, fields):
    token = 1
    for page in range(1, int(fields["pages"]) + 1):
        if not (heartbeat(entry_id) and streamlab.write_page(fields, page, token)):
            return
    r.xack("jobs", "reports", entry_id)


while True:
    for entry_id, fields in read():
        handle(entry_id, fields)
