# Before each page, check that the entry is still ours and claim it afresh. A pause between the two
# can still steal it back. That costs time, but the token keeps the pages right.
# Not covered: a page that takes over 5 s, and a report that kills every worker (lab 17).
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def heartbeat(entry_id):
    # Shows that this worker is alive. Returns False if the entry is no longer its own.
    if not r.xpending_range("jobs", "reports", entry_id, entry_id, count=1, consumername=me):
        return False
    r.xclaim("jobs", "reports", me, 0, [entry_id], justid=True)
    return True


def handle(entry_id, fields):
    token = streamlab.new_token(fields)  # before the first heartbeat, which shows that it is good
    for page in range(1, int(fields["pages"]) + 1):
        if not (heartbeat(entry_id) and streamlab.write_page(fields, page, token)):
            return
    r.xack("jobs", "reports", entry_id)


cursor = "0-0"
while True:
    # XAUTOCLAIM, unlike CLAIM, also clears and names what was trimmed while it was pending.
    cursor, entries, trimmed = r.xautoclaim("jobs", "reports", me, 5000, cursor, count=1)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    for entry_id, fields in entries:
        handle(entry_id, fields)

    block = 1000 if cursor == "0-0" else None  # Wait only between passes.
    for stream, entries in r.xreadgroup("reports", me, {"jobs": ">"}, count=1, block=block):
        for entry_id, fields in entries:
            handle(entry_id, fields)
