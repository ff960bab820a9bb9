# Wait until the group has room, and then until Redis has.
# Not covered: a lost reply (lab 18), and workers that read without ever acknowledging, for which
# you would add the group's `pending` to its lag.
import time

import redis

import streamlab

LIMIT = 20
r = redis.Redis(decode_responses=True)


def waiting():
    # How many entries wait for the group, or at least LIMIT.
    [group] = [group for group in r.xinfo_groups("jobs") if group["name"] == "mail"]
    if group["lag"] is not None:
        return group["lag"]
    return len(r.xrange("jobs", "(" + group["last-delivered-id"], "+", count=LIMIT))


def add(fields):
    # Returns False if memory is full.
    try:
        r.xadd("jobs", fields)
    except redis.ResponseError as error:
        if "maxmemory" not in str(error):
            raise
        return False
    return True


while True:
    fields = streamlab.next_job()
    while waiting() >= LIMIT:
        time.sleep(0.25)
    while not add(fields):
        time.sleep(1)
