"""Wrong: it hopes for exactly-once from SET NX. Its effect is a library's function."""
import socket
import time
import urllib.request

import redis

r, me = redis.Redis(decode_responses=True), socket.gethostname()
while True:
    try:
        entries = r.xautoclaim("orders", "billing", me, 20000)[1]
        for _, new in r.xreadgroup("billing", me, {"orders": ">"}, count=1, block=15000):
            entries += new
        for entry_id, fields in entries:
            if r.set("done:" + fields["order_id"], 1, nx=True):
                urllib.request.urlopen("https://pay.invalid/orders/" + fields["order_id"])
            r.xack("orders", "billing", entry_id)
    except redis.ConnectionError:
        time.sleep(1)
