# fails: confirmed-is-kept. A new server counts its clients afresh, so a new connection can have
# the CLIENT ID of the old one.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)
cursor = "0-0"


def sell():
    order = streamlab.next_order()  # the same one, until it is confirmed
    connection = r.client_id()
    r.xadd("orders", order)
    if r.wait(1, 1000) >= 1 and r.client_id() == connection:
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
