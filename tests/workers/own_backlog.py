"""Right only if its name comes back. Arguments, a variable, and a module beside the file."""
import argparse
import json
import os

import redis
from shop.payments import publish as pay

parser = argparse.ArgumentParser()
parser.add_argument("--queue", required=True)
stream = parser.parse_args().queue
r = redis.Redis(decode_responses=True)
start = "0"
while True:
    reply = r.xreadgroup("billing", os.environ["CONSUMER"], {stream: start}, count=3, block=30000)
    entries = reply[0][1] if reply else []
    if not entries:
        start = ">"
    for entry_id, fields in entries:
        receipt = pay(order=json.loads(fields["body"])["order"])
        r.set(f"receipt:{entry_id}", receipt["id"])
        r.xack(stream, "billing", entry_id)
