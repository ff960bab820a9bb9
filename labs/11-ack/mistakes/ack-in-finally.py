# fails: nothing-lost. It acknowledges whether the mail went out or not.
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
                print("could not send", entry_id, error)
            finally:
                r.xack("jobs", "mail", entry_id)
