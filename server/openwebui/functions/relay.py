"""The way from Open WebUI to the Claw server."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable

import aiohttp

from .installed import SECRET, SECRET_HEADER, SERVER_UNREACHABLE, SERVER_URL

END_OF_REPLY = ": end"
FIRST_CONTACT_SECONDS = 20
RECONNECT_SECONDS = 0.5
# A reply has no time limit, but the server sends a comment line every few seconds.
REPLY_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=5, sock_read=45)
LONGEST_LINE_BYTES = 1 << 26
UNREACHABLE = (aiohttp.ClientError, asyncio.TimeoutError)


def server_session(timeout: aiohttp.ClientTimeout) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(headers={SECRET_HEADER: SECRET}, timeout=timeout, read_bufsize=LONGEST_LINE_BYTES)


async def ask_server(path: str, payload: dict) -> dict:
    async with (
        server_session(aiohttp.ClientTimeout(total=3)) as session,
        session.post(SERVER_URL + path, json=payload, raise_for_status=True) as response,
    ):
        return await response.json()


def error_line(message: str) -> str:
    return f"data: {json.dumps({'error': {'message': message, 'detail': message}})}\n\n"


async def read_reply(
    path: str, payload: dict, on_outage: Callable[[], Awaitable[None]] | None = None
) -> AsyncIterator[str]:
    """Yields a reply's stream lines. A broken connection is made again, for as long as it takes."""
    give_up_at: float | None = time.monotonic() + FIRST_CONTACT_SECONDS
    failures = 0
    while give_up_at is None or time.monotonic() < give_up_at:
        try:
            async with (
                server_session(REPLY_TIMEOUT) as session,
                session.post(SERVER_URL + path, json={**payload, "resumed": give_up_at is None}) as response,
            ):
                if response.status == 401 or (400 <= response.status < 500 and give_up_at is not None):
                    yield error_line(await response.text())
                    return
                response.raise_for_status()
                give_up_at, failures = None, 0
                async for raw in response.content:
                    if not raw.endswith(b"\n"):
                        break
                    line = raw.decode().rstrip("\n")
                    if line == END_OF_REPLY:
                        return
                    if line.startswith("data:"):
                        yield f"{line}\n\n"
        except UNREACHABLE:
            pass
        failures += 1
        if failures == 3 and on_outage:
            await on_outage()
        await asyncio.sleep(RECONNECT_SECONDS)
    yield error_line(SERVER_UNREACHABLE)
