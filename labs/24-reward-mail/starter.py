# 24-reward-mail. alice and bob each run this file.
# TODO: it works on a good day, for rewards that come after it starts.
import time

import redis

import streamlab

r = redis.Redis.from_url("redis://localhost", decode_responses=True)
me = streamlab.name()


def handle(entry_id, fields):
    r.xack("rewards", "mail", entry_id)
    try:
        streamlab.send_reward(fields)
    except streamlab.ServiceError as error:
        print("could not send", entry_id, error)


def work():
    try:
        r.xgroup_create("rewards", "mail", id="$")
    except redis.ResponseError as error:
        if not str(error).startswith("BUSYGROUP"):  # Another worker may have been first.
            raise
    while True:
        for stream, entries in r.xreadgroup("mail", me, {"rewards": ">"}, count=10, block=1000):
            for entry_id, fields in entries:
                handle(entry_id, fields)


while True:
    try:
        work()
    except redis.ConnectionError:
        time.sleep(0.1)
