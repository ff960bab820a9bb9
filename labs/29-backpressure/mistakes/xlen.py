# fails: nothing-lost. XLEN counts finished entries too, so it never comes down.
import time

import redis

import streamlab

LIMIT = 20
r = redis.Redis(decode_responses=True)


def add(fields):
    """Returns False if memory is full."""
    try:
        r.xadd("jobs", fields)
    except redis.ResponseError as error:
        if "maxmemory" not in str(error):
            raise
        return False
    return True


while True:
    fields = streamlab.next_job()
    while r.xlen("jobs") >= LIMIT:
        time.sleep(0.25)
    while not add(fields):
        time.sleep(1)
