# Redis remembers the order's number, and answers a repeat with the ID of the first entry, whether
# this loop sends the repeat or redis-py does. It remembers for 100 s: for an outage that may last
# longer, raise that with XCFGSET when the stream is made, or give the reader a key too.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)
wait_s = 0.05

while True:
    order = streamlab.next_order()
    words = [word for pair in order.items() for word in pair]
    try:
        # redis-py 4.3's xadd has no argument for IDMP.
        r.execute_command("XADD", "orders", "IDMP", "shop", order["job"], "*", *words)
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(wait_s)  # next_order will return the same order.
        wait_s = min(wait_s * 2, 5)
    else:
        streamlab.confirm(order)
        wait_s = 0.05
