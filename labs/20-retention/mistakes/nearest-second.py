# fails: keeps-an-hour. Rounding to the nearest second removes an entry up to half a second early.
import threading
import time

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()


def read(start):
    reply = r.xreadgroup("mail", me, {"jobs": start}, count=10, block=0)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


def keep_trimming():
    while True:
        seconds, microseconds = r.time()
        now = round(seconds + microseconds / 1_000_000)
        r.execute_command("XTRIM", "jobs", "MINID", (now - 3600) * 1000, "ACKED")
        time.sleep(20)


threading.Thread(target=keep_trimming, daemon=True).start()
while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
