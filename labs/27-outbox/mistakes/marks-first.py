# fails: nothing-lost. A row that is marked is never sent again, even if its XADD never came.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)


def sell():
    order = streamlab.next_order()
    streamlab.save_order(order, {**order, "key": order["job"]})


def relay():
    rows = streamlab.unsent(10)
    for row in rows:
        streamlab.mark_sent(row["id"])
        r.xadd("orders", row["fields"])
    if not rows:
        time.sleep(0.5)


step = sell if streamlab.name() == "shop" else relay
while True:
    try:
        step()
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(0.5)
