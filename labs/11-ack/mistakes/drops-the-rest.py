# fails: keeps-working. After one failure it skips the rest of the batch.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while True:
    try:
        for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=10, block=1000):
            for entry_id, fields in entries:
                streamlab.send_mail(fields)
                r.xack("jobs", "mail", entry_id)
    except streamlab.ServiceError as error:
        print("could not send:", error)
