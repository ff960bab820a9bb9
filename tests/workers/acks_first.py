"""Wrong: it acknowledges before it charges. A plain function, bytes, and a name from the pid."""
import os

import redis

r = redis.Redis()


def charge(order_id, cents):
    raise SystemExit("the real charge was called")


while True:
    for _, entries in r.xreadgroup("billing", f"w{os.getpid()}", {"orders": ">"}, block=30000):
        for entry_id, fields in entries:
            r.xack("orders", "billing", entry_id)
            charge(int(fields[b"order_id"]), cents=500)
