# fails: no-effect-twice. No line here repeats the XADD: redis-py does, and raises nothing.
# redis-py 7.4's plain Redis() retries too, without being asked to.
import redis
from redis.backoff import ExponentialBackoff
from redis.retry import Retry

import streamlab

r = redis.Redis(retry=Retry(ExponentialBackoff(cap=1, base=0.05), 10),
                retry_on_error=[redis.ConnectionError])

while True:
    order = streamlab.next_order()
    r.xadd("orders", order)
    streamlab.confirm(order)
