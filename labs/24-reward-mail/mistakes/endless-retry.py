# fails: attempts-capped. A poison message comes round for ever.
import time

import redis

import streamlab

r = redis.Redis.from_url("redis://localhost", decode_responses=True)
me = streamlab.name()


def handle(entry_id, fields):
    try:
        streamlab.send_reward(fields, key=fields["job"])
    except streamlab.ServiceError:
        return
    r.xack("rewards", "mail", entry_id)


def work():
    try:
        r.xgroup_create("rewards", "mail", id="0", mkstream=True)
    except redis.ResponseError as error:
        if not str(error).startswith("BUSYGROUP"):  # Another worker may have been first.
            raise
    while True:
        reply = r.execute_command("XREADGROUP", "GROUP", "mail", me, "COUNT", 1, "BLOCK", 5000,
                                  "CLAIM", 5000, "STREAMS", "rewards", ">")
        for stream, entries in reply:
            for entry_id, fields in entries:
                handle(entry_id, fields)


while True:
    try:
        work()
    except redis.ConnectionError:
        time.sleep(0.1)
