"""Routes of Open WebUI that we add to or listen on. Whatever answered them before still does."""

import asyncio
import functools
import hashlib
import logging

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Router
from starlette.types import Message

from .internals import internal, redis_of
from .relay import UNREACHABLE, ask_server
from .replies import hold_until_ended, list_chat_tasks

get_request_user = internal("utils.auth", "get_optional_verified_user_from_request")

ROUTE_NAME = "claw-webui"
LOADER_ADDITION = b"\n;import('/claw/page.js').catch(() => {});\n"
LOADER_SOURCE = b'src="/static/loader.js"'
CONDITIONAL_HEADERS = (b"if-none-match", b"if-modified-since", b"range")
REPORT_RETRY_SECONDS = 2
MOST_UNSENT_REPORTS = 1000

unsent_reports: set[asyncio.Task] = set()


async def retry_report(event: dict) -> None:
    while True:
        await asyncio.sleep(REPORT_RETRY_SECONDS)
        try:
            await ask_server("/events", {**event, "late": True})
            return
        except UNREACHABLE:
            continue


async def report(event: dict, retry: bool = True) -> None:
    """Tells the server of an event: now, or else when it is back."""
    try:
        await ask_server("/events", event)
    except UNREACHABLE:
        if retry and len(unsent_reports) < MOST_UNSENT_REPORTS:
            task = asyncio.create_task(retry_report(event))
            unsent_reports.add(task)
            task.add_done_callback(unsent_reports.discard)


def drop_unsent_reports() -> None:
    for task in unsent_reports:
        task.cancel()


async def answer_without_us(request: Request) -> Response:
    routes = request.app.router.routes
    ours = [index for index, route in enumerate(routes) if getattr(route, "name", None) == ROUTE_NAME]
    headers = [header for header in request.scope["headers"] if header[0] not in CONDITIONAL_HEADERS]
    response = Response()

    async def collect(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status_code, response.raw_headers = message["status"], list(message["headers"])
        else:
            response.body += message.get("body", b"")

    scope = {**request.scope, "headers": headers, "extensions": {}}
    await Router(routes[max(ours, default=-1) + 1 :]).app(scope, request.receive, collect)
    return response


def always_revalidated(request: Request, body: bytes, media_type: str) -> Response:
    headers = {"cache-control": "no-cache", "etag": f'"{hashlib.sha256(body).hexdigest()[:32]}"'}
    # A proxy that compresses makes the tag a weak one.
    if request.headers.get("if-none-match", "").removeprefix("W/") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=media_type)


async def serve_loader(request: Request) -> Response:
    theirs = await answer_without_us(request)
    body = (theirs.body if theirs.status_code == 200 else b"") + LOADER_ADDITION
    return always_revalidated(request, body, "text/javascript")


async def serve_page(request: Request) -> Response:
    """Browsers and proxies keep the empty loader from before our install for days, so the page names another URL."""
    theirs = await answer_without_us(request)
    if theirs.status_code != 200 or LOADER_SOURCE not in theirs.body:
        return theirs
    return always_revalidated(request, theirs.body.replace(LOADER_SOURCE, b'src="/static/loader.js?claw"'), "text/html")


async def report_stop(request: Request) -> None:
    if user := await get_request_user(request):
        chat_id = request.path_params["chat_id"]
        task_ids = list(await list_chat_tasks(redis_of(request), chat_id))
        for task_id in task_ids:
            hold_until_ended(task_id)
        details = {"task_ids": task_ids, "intent": request.headers.get("x-claw-intent")}
        await report({"event": "tasks.stopping", "subject": {"id": chat_id}, "actor": {"id": user.id}, "data": details})


async def tap_stop(request: Request) -> Response:
    """Reports first, so that the server knows why the reply's reader is about to leave."""
    try:
        await report_stop(request)
    except Exception:
        # Every model's Stop comes through here, and must not fail with us.
        logging.getLogger(__name__).exception("Claw: could not report a Stop")
    return await answer_without_us(request)


async def tap_task_list(request: Request) -> Response:
    """A tab asks for a chat's tasks when it has loaded the chat, and each time its socket comes back."""
    response = await answer_without_us(request)
    if response.status_code == 200:
        event = {"event": "tasks.listed", "subject": {"id": request.path_params["chat_id"]}}
        response.background = functools.partial(report, event, retry=False)
    return response
