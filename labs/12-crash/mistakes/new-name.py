# fails: nothing-lost. A new name has no history: the entry is pending under the old one.
import uuid

import redis

import streamlab

r = redis.Redis(decode_responses=True)
consumer = f"{streamlab.name()}-{uuid.uuid4().hex[:6]}"


def read(start):
    reply = r.xreadgroup("mail", consumer, {"jobs": start}, count=10, block=1000)
    return reply[0][1] if reply else []


def handle(entries):
    for entry_id, fields in entries:
        streamlab.send_mail(fields)
        r.xack("jobs", "mail", entry_id)


while entries := read("0"):
    handle(entries)
while True:
    handle(read(">"))
