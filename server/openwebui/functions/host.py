"""The Event function: mounts our routes in Open WebUI and forwards its events."""

import contextlib
import hashlib
import hmac

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from .additions import *  # noqa: F403
from .chat_reads import *  # noqa: F403
from .files import *  # noqa: F403
from .installed import FINGERPRINT, FORWARDED_EVENTS, PIPE_ID, SECRET, SECRET_HEADER
from .internals import MISSING_INTERNALS, OPERATIONS, get_function, internal, is_switched_on, missing_headers, operation
from .model_rows import *  # noqa: F403
from .outlet import *  # noqa: F403
from .page_relay import recheck_sockets, relay_socket, serve_script
from .prompts import *  # noqa: F403
from .relay import UNREACHABLE, ask_server
from .replies import *  # noqa: F403
from .taps import (
    ROUTE_NAME,
    answer_without_us,
    drop_unsent_reports,
    report,
    serve_loader,
    serve_page,
    tap_stop,
    tap_task_list,
)
from .titles import *  # noqa: F403
from .way_back import *  # noqa: F403

get_valves = internal("models.functions", "Functions.get_function_valves_by_id")
WORKERS = internal("env", "UVICORN_WORKERS")


@operation
async def hello(request: Request, function_ids: list[str]) -> dict:
    """What this worker runs, and what the database holds."""
    rows = [row for function_id in function_ids if (row := await get_function(function_id))]
    # None is Open WebUI's word for a database error. Taken for "nothing set", it would reset every valve.
    if (valves := await get_valves(PIPE_ID)) is None:
        raise HTTPException(503, "valves")
    return {
        "fingerprint": FINGERPRINT,
        "started_with": getattr(request.app.state, "claw_started_with", None),
        "workers": WORKERS if isinstance(WORKERS, int) else 1,
        "missing": MISSING_INTERNALS,
        "functions": {
            row.id: {
                "active": row.is_active,
                "digest": hashlib.sha256(row.content.encode()).hexdigest(),
                "manifest": row.meta.manifest or {},
            }
            for row in rows
        },
        "valves": valves,
    }


@operation
async def call_back(request: Request) -> str | None:
    """Tries the way from Open WebUI to the server, and says what is wrong with it."""
    try:
        await ask_server("/events", {"event": "host.called_back"})
    except UNREACHABLE as error:
        return str(error) or type(error).__name__
    return None


async def run_operation(request: Request) -> Response:
    if not hmac.compare_digest(request.headers.get(SECRET_HEADER, "").encode(), SECRET.encode()):
        raise HTTPException(401, "secret")
    if (run := OPERATIONS.get(request.path_params["name"])) is None:
        raise HTTPException(501, "operation")
    result = await run(request, **await request.json())
    response = result if isinstance(result, Response) else JSONResponse(result)
    response.headers.update(missing_headers())
    return response


async def serve_loader_or_leave(request: Request) -> Response:
    """No event tells us that this function was deleted, or switched off through another worker."""
    stays = True
    # A database that fails, or a missing internal, is no reason to leave.
    with contextlib.suppress(Exception):
        stays = await is_switched_on()
    if stays:
        return await serve_loader(request)
    leave(request.app)
    return await answer_without_us(request)


ROUTES = [
    Route("/claw/host/{name}", run_operation, methods=["POST"], name=ROUTE_NAME),
    Route("/claw/{name:path}", serve_script, name=ROUTE_NAME),
    WebSocketRoute("/ws/claw", relay_socket, name=ROUTE_NAME),
    Route("/static/loader.js", serve_loader_or_leave, name=ROUTE_NAME),
    *(Route(path, serve_page, name=ROUTE_NAME) for path in ("/", "/auth", "/c/{chat_id}")),
    Route("/api/tasks/chat/{chat_id:path}/stop", tap_stop, methods=["POST"], name=ROUTE_NAME),
    Route("/api/tasks/chat/{chat_id:path}", tap_task_list, name=ROUTE_NAME),
]


def mount(app: Starlette, routes: list) -> None:
    """An update makes a new module, so the routes of the old one are found by name."""
    others = [route for route in app.router.routes if getattr(route, "name", None) != ROUTE_NAME]
    app.router.routes[:] = routes + others


def leave(app: Starlette) -> None:
    mount(app, [])
    drop_unsent_reports()


class Event:
    async def event(self, event: dict, __app__: Starlette, __id__: str) -> None:
        name = event["event"]
        if name == "function.disable_started" and event["subject"]["id"] == __id__:
            leave(__app__)
            return
        if not any(route is ROUTES[0] for route in __app__.router.routes):
            mount(__app__, ROUTES)
        if name == "system.startup.completed":
            __app__.state.claw_started_with = FINGERPRINT
        if name.startswith(("user.", "auth.")):
            recheck_sockets()
        if name in FORWARDED_EVENTS:
            await report({key: event.get(key) for key in ("event", "subject", "actor", "data")})
