"""A host on asyncio. Usage: with_asyncio.py PORT HASH, where PORT is a path or socket://HOST:PORT."""

import asyncio
import contextlib
import os
import sys
from collections.abc import AsyncIterator, Callable
from urllib.parse import urlsplit

from spinner import PING_INTERVAL, Spinner


@contextlib.asynccontextmanager
async def connect(port: str) -> AsyncIterator[tuple[asyncio.StreamReader, Callable[[bytes], object]]]:
    if port.startswith("socket://"):
        reader, writer = await asyncio.open_connection(urlsplit(port).hostname, urlsplit(port).port)
        with contextlib.closing(writer):
            yield reader, writer.write
        return
    reader = asyncio.StreamReader()
    file = open(os.open(port, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)
    loop = asyncio.get_running_loop()
    transport, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), file)
    with contextlib.closing(transport):
        yield reader, file.write


async def ping(host: Spinner) -> None:
    with contextlib.suppress(OSError):  # the reader notices too
        while True:
            host.tick()
            await asyncio.sleep(PING_INTERVAL)


async def serve(port: str, body_hash: str) -> None:
    async with connect(port) as (reader, write):
        host = Spinner(write, body_hash)
        pinger = asyncio.create_task(ping(host))
        try:
            while data := await reader.read(4096):
                host.receive(data)
        finally:
            pinger.cancel()


async def main(port: str, body_hash: str) -> None:
    while True:
        try:
            await serve(port, body_hash)
        except OSError as error:
            print(error)
        await asyncio.sleep(0.5)


asyncio.run(main(*sys.argv[1:]))
