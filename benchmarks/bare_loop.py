"""The yardstick: an aiohttp loop that makes the calls, reads the answers and stores nothing.

Usage: bare_loop.py URL CALLS IN_FLIGHT
"""

import asyncio
import sys

import aiohttp


async def main(url, calls, in_flight):
    numbers = iter(range(calls))

    async def caller(session):
        for number in numbers:
            messages = [
                {"role": "system", "content": "You are a helpful assistant."},
                {"role": "user", "content": f"Write story number {number} about a lighthouse."},
            ]
            body = {"model": "stand-in", "messages": messages, "max_tokens": 200}
            async with session.post(url, json=body) as response:
                reply = await response.json()
            assert len(reply["choices"][0]["message"]["content"]) == 500

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(caller(session) for _ in range(in_flight)))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
