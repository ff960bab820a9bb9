# The shop confirms only what the replica has, and the depot knows an order by its number.
# Not covered: while there is no replica, the shop confirms nothing. With several, WAIT for as many
# as could be promoted.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)
cursor = "0-0"


def sell():
    order = streamlab.next_order()  # the same one, until it is confirmed
    words = [word for pair in order.items() for word in pair]
    # Between two calls on r, the pool may silently connect again. A pipeline has one connection.
    pipe = r.pipeline(transaction=False)
    pipe.execute_command("XADD", "orders", "IDMP", "shop", order["job"], "*", *words)
    pipe.execute_command("WAIT", 1, 1000)
    if pipe.execute()[1] >= 1:
        streamlab.confirm(order)


def handle(entries):
    for entry_id, fields in entries:
        streamlab.ship(fields, fields["job"])
        r.xack("orders", "depot", entry_id)


def deliver():
    global cursor
    cursor, entries, trimmed = r.xautoclaim("orders", "depot", "depot", 5000, cursor, count=5)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    handle(entries)
    for stream, entries in r.xreadgroup("depot", "depot", {"orders": ">"}, count=1, block=2000):
        handle(entries)


step = sell if streamlab.name() == "shop" else deliver
while True:
    try:
        step()
    except (redis.ConnectionError, redis.TimeoutError):
        time.sleep(0.1)
