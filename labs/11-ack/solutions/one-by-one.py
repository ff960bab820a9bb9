# Acknowledge each mail as soon as it has gone out, and only then.
# It does not go back to what a failure or a crash leaves pending: see labs 12 and 13.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while True:
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=10, block=1000):
        for entry_id, fields in entries:
            try:
                streamlab.send_mail(fields)
            except streamlab.ServiceError as error:
                print("left pending:", entry_id, error)
            else:
                r.xack("jobs", "mail", entry_id)
