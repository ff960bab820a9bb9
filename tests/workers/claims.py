"""Right. A method, a dataclass, its own group, and an exit on a connection error."""
import dataclasses
import logging
import os
import socket
import sys

import redis


@dataclasses.dataclass
class Order:
    number: int
    to: str


class Billing:
    def __init__(self):
        self.redis = redis.from_url(os.environ["REDIS_URL"], decode_responses=True)
        self.name = f"{socket.gethostname()}-{os.getpid()}"
        self.history = []

    def charge(self, order):
        raise SystemExit("the real charge was called")

    def handle(self, entries):
        for entry_id, fields in entries:
            order = Order(int(fields["order_id"]), fields["to"])
            self.history.append(order)
            if self.charge(order):
                self.redis.xack("orders", "billing", entry_id)

    def run(self):
        try:
            self.redis.xgroup_create("orders", "billing", "0", mkstream=True)
        except redis.ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
        while True:
            self.handle(self.redis.xautoclaim("orders", "billing", self.name, 30000)[1])
            for _, entries in self.redis.xreadgroup("billing", self.name, {"orders": ">"},
                                                    count=5, block=10000):
                self.handle(entries)


if __name__ == "__main__":
    try:
        Billing().run()
    except redis.ConnectionError:
        logging.error("Redis has gone")
        sys.exit(1)
