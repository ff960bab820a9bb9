# fails: nothing-lost. xgroup_create starts at $ by default, past the jobs that were waiting.
import sys

import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()
role = sys.argv[1]
work = streamlab.send_mail if role == "mail" else streamlab.write_audit

group = role
try:
    r.xgroup_create("jobs", group, mkstream=True)
except redis.ResponseError as error:
    if not str(error).startswith("BUSYGROUP"):  # Another worker may have been first.
        raise

while True:
    for stream, entries in r.xreadgroup(group, me, {"jobs": ">"}, count=1, block=1000):
        for entry_id, fields in entries:
            work(fields)
            r.xack("jobs", group, entry_id)
