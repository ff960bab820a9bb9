# Let repeats into the stream, with a key by which the depot knows them. That also covers those that
# redis-py sends by itself. It holds for as long as the depot keeps keys.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)
wait_s = 0.05

while True:
    order = streamlab.next_order()
    try:
        r.xadd("orders", {**order, "key": order["job"]})
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(wait_s)  # next_order will return the same order.
        wait_s = min(wait_s * 2, 5)
    else:
        streamlab.confirm(order)
        wait_s = 0.05
