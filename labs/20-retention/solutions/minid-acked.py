# MINID says how old, and ACKED spares whatever any group has not acknowledged. A group that never
# comes back makes the stream grow for ever: that needs an alarm, and a person to decide.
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
        if fields:
            streamlab.send_mail(fields)
        else:
            print("lost: trimmed or deleted while it was pending", entry_id)
        r.xack("jobs", "mail", entry_id)


def as_numbers(entry_id):
    # IDs do not sort as text: 5-10 comes after 5-9.
    return [int(part) for part in entry_id.split("-")]


def trim():
    seconds, microseconds = r.time()
    hour_old = f"{(seconds - 3600) * 1000}-0"
    # Nothing past a group's position can go, but ACKED would walk through all of it to find out.
    positions = [group["last-delivered-id"] for group in r.xinfo_groups("jobs")]
    oldest_kept = min([hour_old, *positions], key=as_numbers)
    # redis-py 4.3's xtrim has no argument for ACKED.
    r.execute_command("XTRIM", "jobs", "MINID", oldest_kept, "ACKED")


while entries := read("0"):
    handle(entries)

trim_at = 0
while True:
    handle(read(">"))
    if time.monotonic() >= trim_at:
        trim()
        trim_at = time.monotonic() + 10
