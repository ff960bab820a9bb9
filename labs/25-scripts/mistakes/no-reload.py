# fails: runs. The scripts are loaded once, and the cache does not last.
import redis

import streamlab

r = redis.Redis(decode_responses=True)
me = streamlab.name()

heartbeat = r.script_load("""
  local me, id = ARGV[1], ARGV[2]
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  redis.call('XCLAIM', KEYS[1], 'reports', me, 0, id, 'JUSTID')
  return 1
""")

file = r.script_load("""
  local me, id, job, price = unpack(ARGV)
  if #redis.call('XPENDING', KEYS[1], 'reports', id, id, 1, me) == 0 then return 0 end
  local sum = redis.pcall('INCRBY', KEYS[2], price) -- first, while there is nothing to undo
  local is_refused = type(sum) == 'table'
  if is_refused and not sum.err:find('not an integer') then return sum end
  redis.call('XADD', is_refused and KEYS[4] or KEYS[3], '*', 'job', job)
  return redis.call('XACK', KEYS[1], 'reports', id)
""")


def handle(entry_id, fields):
    for page in range(1, int(fields["pages"]) + 1):
        if not r.evalsha(heartbeat, 1, "jobs", me, entry_id):
            return
        streamlab.write_page(fields, page)
    r.evalsha(file, 4, "jobs", "revenue", "billed", "rejected",
              me, entry_id, fields["job"], fields["price"])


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
