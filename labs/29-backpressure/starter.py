# 29-backpressure. The campaign runs this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)

while True:
    fields = streamlab.next_job()
    # TODO: wait while 20 entries are waiting for the group mail.
    try:
        r.xadd("jobs", fields)
    except redis.ResponseError as error:
        print(fields["job"], error)  # TODO: this mail is never sent.
