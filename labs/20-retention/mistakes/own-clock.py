# fails: keeps-an-hour. IDs come from the server's clock, which is not the worker's.
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=5000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


def trim():
    r.execute_command("XTRIM", "jobs", "MINID", int(time.time() - 3600) * 1000, "ACKED")


while entries := read("0"):
    handle(entries)

trim_at = 0
while True:
    handle(read(">"))
    if time.monotonic() >= trim_at:
        trim()
        trim_at = time.monotonic() + 10
