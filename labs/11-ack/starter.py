# 11-ack. alice runs this file.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

while True:
    for stream, entries in r.xreadgroup("mail", me, {"jobs": ">"}, count=10, block=1000):
        for entry_id, fields in entries:
            # TODO: this tells Redis that the job is done. Is it?
            r.xack("jobs", "mail", entry_id)
            try:
                streamlab.send_mail(fields)
            except streamlab.ServiceError as error:
                print("could not send", entry_id, error)
