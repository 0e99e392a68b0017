"""Helps the server to find an address at which Open WebUI can reach it."""

import asyncio
import contextlib

import aiohttp
from starlette.requests import Request

from .internals import operation
from .relay import UNREACHABLE

KNOCK_TIMEOUT = aiohttp.ClientTimeout(total=2)


@operation
async def knock(request: Request, urls: list[str]) -> str | None:
    """Requests each URL, without the secret, and drops the answers. Returns the address that the server came from."""

    async def visit(session: aiohttp.ClientSession, url: str) -> None:
        with contextlib.suppress(*UNREACHABLE):
            await session.head(url)

    async with aiohttp.ClientSession(timeout=KNOCK_TIMEOUT) as session:
        await asyncio.gather(*(visit(session, url) for url in urls))
    return request.client and request.client.host
