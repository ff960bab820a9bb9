# fails: no-effect-twice. An error does not mean that nothing was added.
import time

import redis

import streamlab

r = redis.Redis.from_url("redis://localhost", decode_responses=True)
wait_s = 0.05

while True:
    order = streamlab.next_order()
    try:
        r.xadd("orders", order)
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(wait_s)  # next_order will return the same order.
        wait_s = min(wait_s * 2, 5)
    else:
        streamlab.confirm(order)
        wait_s = 0.05
