"""Wrong: it takes min-idle-time for seconds. An async function, called in tasks."""
import asyncio
import uuid

import redis.asyncio

MIN_IDLE = 60


async def charge(fields):
    raise SystemExit("the real charge was called")


async def main():
    r, me = redis.asyncio.Redis(decode_responses=True), uuid.uuid4().hex

    async def handle(entry_id, fields):
        await charge(fields)
        await r.xack("orders", "billing", entry_id)

    while True:
        entries = (await r.xautoclaim("orders", "billing", me, MIN_IDLE))[1]
        for _, new in await r.xreadgroup("billing", me, {"orders": ">"}, count=2, block=5000):
            entries += new
        await asyncio.gather(*(handle(*entry) for entry in entries))


asyncio.run(main())
