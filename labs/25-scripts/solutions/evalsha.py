# Each script asks whether the entry is still ours, and acts on the answer in the same step.
# register_script calls it with EVALSHA, and loads it after a NOSCRIPT.
# Not covered: a page that takes over 5 s, a report that kills every worker (lab 17), and trimming
# billed and rejected (lab 20). In Redis Cluster, a script's keys must share a hash tag.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

heartbeat = r.register_script("""
  local me, id = ARGV[1], ARGV[2]
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  redis.call('XCLAIM', KEYS[1], 'reports', me, 0, id, 'JUSTID')
  return 1
""")

# INCRBY goes first, while there is nothing to undo.
file = r.register_script("""
  local me, id, job, price = unpack(ARGV)
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  local sum = redis.pcall('INCRBY', KEYS[2], price)
  local is_refused = type(sum) == 'table'
  if is_refused and not sum.err:find('not an integer') then return sum end
  redis.call('XADD', is_refused and KEYS[4] or KEYS[3], '*', 'job', job)
  return redis.call('XACK', KEYS[1], 'reports', id)
""")


def handle(entry_id, fields):
    for page in range(1, int(fields["pages"]) + 1):
        if not heartbeat(keys=["jobs"], args=[me, entry_id]):
            return
        streamlab.write_page(fields, page)
    file(keys=["jobs", "revenue", "billed", "rejected"],
         args=[me, entry_id, fields["job"], fields["price"]])


cursor = "0-0"
while True:
    cursor, entries, trimmed = r.xautoclaim("jobs", "reports", me, 5000, cursor, count=1)
    for entry_id in trimmed:
        print("trimmed before it was done:", entry_id)
    for entry_id, fields in entries:
        handle(entry_id, fields)

    block = 2000 if cursor == "0-0" else None  # Wait only between passes.
    for stream, entries in r.xreadgroup("reports", me, {"jobs": ">"}, count=1, block=block):
        for entry_id, fields in entries:
            handle(entry_id, fields)
