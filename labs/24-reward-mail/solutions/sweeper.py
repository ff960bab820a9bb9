# Whatever goes wrong, the entry stays pending and is claimed again. The key makes that harmless,
# and the delivery count puts an end to it.
import logging
import os
import random
import time

import redis

import streamlab

STREAM, GROUP, DEAD = "rewards", "mail", "rewards:dead"
MOST_ATTEMPTS = 5
MIN_IDLE_MS = 5000  # far longer than a live worker needs for one reward
BLOCK_MS = 2000     # shorter than the socket's timeout, and than the time allowed for stopping

log = logging.getLogger("rewards")
me = streamlab.name()  # No two live workers may share it.
# Replies stay bytes. If they were decoded, one entry that is not UTF-8 would fail in the read
# itself, in every worker, and never reach the code that gives it up.
r = redis.Redis.from_url(os.environ.get("REDIS_URL", "redis://localhost"),
                         socket_timeout=5, socket_connect_timeout=5)


def create_group():
    try:
        r.xgroup_create(STREAM, GROUP, id="0", mkstream=True)
    except redis.ResponseError as error:
        if not str(error).startswith("BUSYGROUP"):
            raise


def give_up(entry_id, fields, reason):
    # Copies first. A crash in between makes a second copy, which its source gives away.
    log.error("giving up on %s: %s", entry_id.decode(), reason)
    r.xadd(DEAD, {**fields, b"source": entry_id, b"reason": reason})
    r.xack(STREAM, GROUP, entry_id)


def attempt(entry_id, fields):
    try:
        streamlab.send_reward(fields, key=fields[b"job"])
    except Exception as error:  # A malformed entry must not stop the worker either.
        log.warning("%s stays pending: %r", entry_id.decode(), error)
    else:
        r.xack(STREAM, GROUP, entry_id)


def retry(entry_id, fields):
    # Looks at the count before trying, which also stops a reward that kills its worker.
    mine = r.xpending_range(STREAM, GROUP, entry_id, entry_id, count=1, consumername=me)
    if not mine:  # Another worker has taken it over.
        return
    if mine[0]["times_delivered"] > MOST_ATTEMPTS:
        give_up(entry_id, fields, "too many attempts")
    else:
        attempt(entry_id, fields)


def sweep(cursor):
    # Claims one page of what has been idle too long, and returns where the next page starts.
    cursor, entries, trimmed = r.xautoclaim(STREAM, GROUP, me, MIN_IDLE_MS, cursor, count=1)
    for entry_id in trimmed:  # Redis has now forgotten it, so this is the only chance to tell.
        give_up(entry_id, {}, "trimmed while pending")
    for entry_id, fields in entries:
        retry(entry_id, fields)
    return cursor


def work():
    # Takes one entry at a time, so that a delivery is an attempt and none waits in a batch.
    create_group()
    cursor = b"0-0"
    while not streamlab.stopping():
        cursor = sweep(cursor)
        block = BLOCK_MS if cursor == b"0-0" else None  # Wait only between passes.
        for _, entries in r.xreadgroup(GROUP, me, {STREAM: ">"}, count=1, block=block):
            for entry_id, fields in entries:
                attempt(entry_id, fields)


def leave():
    # Deleting a consumer throws away what it has pending, so then the name has to stay.
    if not r.xpending_range(STREAM, GROUP, "-", "+", count=1, consumername=me):
        r.xgroup_delconsumer(STREAM, GROUP, me)


def main():
    logging.basicConfig(format="%(levelname)s %(message)s")
    while not streamlab.stopping():
        try:
            work()
            leave()
        except (redis.ConnectionError, redis.TimeoutError) as error:
            log.warning("no answer from Redis: %s", error)
            time.sleep(random.uniform(0.5, 1.5))  # so that the workers do not all return at once


if __name__ == "__main__":
    main()
