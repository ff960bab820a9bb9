"""Wrong: a lost connection ends its reading thread, and the process goes on without it."""
import socket
import threading
import time

import redis

r, me = redis.from_url("redis://localhost"), socket.gethostname()


class Job:
    __slots__ = ("entry_id", "fields")

    def __init__(self, entry_id, fields):
        self.entry_id, self.fields = entry_id, fields

    def charge(self):
        raise SystemExit("the real charge was called")


def read():
    while True:
        entries = r.xautoclaim("orders", "billing", me, 40000)[1]
        for _, new in r.xreadgroup("billing", me, {"orders": ">"}, count=1, block=15000):
            entries += new
        for job in (Job(*entry) for entry in entries):
            job.charge()
            r.xack("orders", "billing", job.entry_id)


threading.Thread(target=read, daemon=True).start()
while True:
    time.sleep(60)
