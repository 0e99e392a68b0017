"""The Event function: mounts our routes in Open WebUI and forwards its events."""

import hmac

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from .chat_reads import *  # noqa: F403
from .files import *  # noqa: F403
from .installed import FINGERPRINT, FORWARDED_EVENTS, PIPE_ID, SECRET
from .internals import MISSING_INTERNALS, OPERATIONS, internal, operation
from .model_rows import get_function
from .outlet import *  # noqa: F403
from .page_relay import recheck_sockets, relay_socket, serve_script
from .prompts import *  # noqa: F403
from .relay import SECRET_HEADER, UNREACHABLE, ask_server
from .replies import *  # noqa: F403
from .taps import ROUTE_NAME, report, serve_loader, tap_stop, tap_task_list
from .titles import *  # noqa: F403

get_valves = internal("models.functions", "Functions.get_function_valves_by_id")


@operation
async def hello(request: Request) -> dict:
    pipe = await get_function(PIPE_ID)
    return {
        "fingerprint": FINGERPRINT,
        "missing": MISSING_INTERNALS,
        "pipe_active": bool(pipe and pipe.is_active),
        "valves": await get_valves(PIPE_ID) or {},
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
    return result if isinstance(result, Response) else JSONResponse(result)


ROUTES = [
    Route("/claw/host/{name}", run_operation, methods=["POST"], name=ROUTE_NAME),
    Route("/claw/{name}", serve_script, name=ROUTE_NAME),
    WebSocketRoute("/ws/claw", relay_socket, name=ROUTE_NAME),
    Route("/static/loader.js", serve_loader, name=ROUTE_NAME),
    Route("/api/tasks/chat/{chat_id:path}/stop", tap_stop, methods=["POST"], name=ROUTE_NAME),
    Route("/api/tasks/chat/{chat_id:path}", tap_task_list, name=ROUTE_NAME),
]


def mount(app: Starlette, routes: list) -> None:
    """An update makes a new module, so the routes of the old one are found by name."""
    others = [route for route in app.router.routes if getattr(route, "name", None) != ROUTE_NAME]
    app.router.routes[:] = routes + others


class Event:
    async def event(self, event: dict, __app__: Starlette, __id__: str) -> None:
        name = event["event"]
        if name == "function.disable_started" and event["subject"]["id"] == __id__:
            mount(__app__, [])
            return
        if not any(route is ROUTES[0] for route in __app__.router.routes):
            mount(__app__, ROUTES)
        if name.startswith(("user.", "auth.")):
            recheck_sockets()
        if name in FORWARDED_EVENTS:
            await report({key: event.get(key) for key in ("event", "subject", "actor", "data")})
