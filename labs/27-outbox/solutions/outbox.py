# The shop writes only to the database, and the relay copies the outbox to the stream.
# Not covered: a failover (WAIT before marking, as in lab 26), and deleting old marked rows.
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
        r.xadd("orders", row["fields"])
        streamlab.mark_sent(row["id"])
    if not rows:
        time.sleep(0.5)


step = sell if streamlab.name() == "shop" else relay
while True:
    try:
        step()
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(0.5)
