# 27-outbox. The shop and the relay each run this file.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)


def sell():
    order = streamlab.next_order()
    if streamlab.save_order(order):
        # TODO: what if the shop dies here?
        r.xadd("orders", order)


def relay():
    # TODO: copy the outbox to the stream.
    time.sleep(0.5)


step = sell if streamlab.name() == "shop" else relay
while True:
    try:
        step()
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(0.5)
