"""Serves the page script and relays its socket, so that browsers talk to Open WebUI's origin only."""

import asyncio
import contextlib
import json
from urllib.parse import quote

import aiohttp
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from .installed import SERVER_URL
from .internals import as_relayed, internal, redis_of
from .relay import UNREACHABLE, server_session

get_user_by_token = internal("utils.auth", "get_verified_user_by_token")

CACHE_HEADERS = ("content-type", "cache-control", "etag")
SIGN_IN_SECONDS = 10
# Another worker's events never reach this one, and a token's expiry sends none.
RECHECK_SECONDS = 30
CLOSE_SIGNED_OUT = 4401
CLOSE_TRY_LATER = 1013
CLOSES_OVER_LIMIT = (1008, 1009)

recheck_signals: set[asyncio.Event] = set()


def recheck_sockets() -> None:
    for signal in recheck_signals:
        signal.set()


async def serve_script(request: Request) -> Response:
    url = f"{SERVER_URL}/page/{quote(request.path_params['name'], safe='')}"
    conditions = {name: value for name, value in request.headers.items() if name == "if-none-match"}
    try:
        async with (
            server_session(aiohttp.ClientTimeout(total=5)) as session,
            session.get(url, headers=conditions) as got,
        ):
            headers = {name: got.headers[name] for name in CACHE_HEADERS if name in got.headers}
            return Response(await got.read(), got.status, headers)
    except UNREACHABLE:
        return Response(status_code=503)


async def identify(page: WebSocket, token: str) -> dict | None:
    try:
        return as_relayed(await get_user_by_token(token, redis_of(page)))
    except HTTPException:
        # Open WebUI raises for the token of a deleted user.
        return None


async def until_user_changes(page: WebSocket, token: str, user: dict) -> int:
    signal = asyncio.Event()
    recheck_signals.add(signal)
    try:
        while True:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(signal.wait(), RECHECK_SECONDS)
            signal.clear()
            if await identify(page, token) != user:
                return CLOSE_SIGNED_OUT
    finally:
        recheck_signals.discard(signal)


async def page_to_server(page: WebSocket, server: aiohttp.ClientWebSocketResponse) -> int:
    async for text in page.iter_text():
        # Once the server has closed the socket, the other direction learns why.
        with contextlib.suppress(ConnectionError):
            await server.send_str(text)
    return CLOSE_TRY_LATER


async def server_to_page(page: WebSocket, server: aiohttp.ClientWebSocketResponse) -> int:
    """Nothing is read while a send waits, so a page that stops reading backs up in the server, which drops it."""
    async for message in server:
        if message.type is aiohttp.WSMsgType.TEXT:
            await page.send_text(message.data)
    return server.close_code if server.close_code in CLOSES_OVER_LIMIT else CLOSE_TRY_LATER


async def relay_signed_in(page: WebSocket) -> int:
    """The page's first frame is its login token, which goes no further. Returns the code to close with."""
    token = await asyncio.wait_for(page.receive_text(), SIGN_IN_SECONDS)
    user = await identify(page, token)
    if not user:
        return CLOSE_SIGNED_OUT
    headers = {"X-Claw-User": json.dumps(user)}
    async with (
        server_session(aiohttp.ClientTimeout(sock_connect=5)) as session,
        session.ws_connect(f"{SERVER_URL}/live", headers=headers, max_msg_size=0, heartbeat=30) as server,
    ):
        jobs = (page_to_server(page, server), server_to_page(page, server), until_user_changes(page, token, user))
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            return await next(asyncio.as_completed(tasks))
        finally:
            for task in tasks:
                task.cancel()


async def relay_socket(page: WebSocket) -> None:
    await page.accept()
    code = CLOSE_TRY_LATER
    # KeyError is how Starlette reports a binary frame, and RuntimeError a socket that has closed.
    with contextlib.suppress(*UNREACHABLE, WebSocketDisconnect, KeyError, RuntimeError):
        code = await relay_signed_in(page)
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        await page.close(code)
