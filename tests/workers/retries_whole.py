"""Wrong: to retry an XACK, it charges again. Its effect takes a batch."""
import os

import redis

r, me = redis.from_url("redis://localhost"), os.environ["HOSTNAME"]


def charge(batch):
    raise SystemExit("the real charge was called")


def handle(entries):
    while entries:
        try:
            charge([fields for _, fields in entries])
            return r.xack("orders", "billing", *(entry_id for entry_id, _ in entries))
        except redis.ConnectionError:
            continue


while True:
    handle(r.xautoclaim("orders", "billing", me, 20000)[1])
    for _, new in r.xreadgroup("billing", me, {"orders": ">"}, count=4, block=15000):
        handle(new)
