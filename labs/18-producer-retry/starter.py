# 18-producer-retry. The shop runs this file.
import redis

import streamlab

# Made in this way, redis-py raises an error when a reply is lost. See the handout for other ways.
r = redis.Redis.from_url("redis://localhost", decode_responses=True)

while True:
    order = streamlab.next_order()

    try:
        r.xadd("orders", order)
    except redis.ConnectionError as error:
        # TODO: is the order in the stream now, or not?
        print(order["job"], error)

    streamlab.confirm(order)
