# fails: confirmed-is-kept. Only its first WAIT is sure to share the XADD's connection.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True, socket_timeout=5)
cursor = "0-0"


def sell():
    order = streamlab.next_order()  # the same one, until it is confirmed
    pipe = r.pipeline(transaction=False)
    pipe.xadd("orders", order)
    pipe.execute_command("WAIT", 1, 2000)
    replicas = pipe.execute()[1]
    while replicas < 1:
        replicas = r.wait(1, 2000)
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
