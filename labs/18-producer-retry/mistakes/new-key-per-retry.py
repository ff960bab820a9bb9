# fails: no-effect-twice. Each attempt has a key of its own, so none is known for a repeat.
import time
import uuid

import redis

import streamlab

r = redis.Redis.from_url("redis://localhost", decode_responses=True)
wait_s = 0.05

while True:
    order = streamlab.next_order()
    try:
        r.xadd("orders", {**order, "key": uuid.uuid4().hex})
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(wait_s)  # next_order will return the same order.
        wait_s = min(wait_s * 2, 5)
    else:
        streamlab.confirm(order)
        wait_s = 0.05
