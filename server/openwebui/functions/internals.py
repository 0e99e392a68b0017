"""How the host function reaches into Open WebUI, and how it offers operations to the server."""

import functools
import importlib
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request

Operation = Callable[..., Awaitable[object]]

OPERATIONS: dict[str, Operation] = {}
MISSING_INTERNALS: list[str] = []


def internal(module: str, name: str) -> Callable:
    """Looks up a part of Open WebUI. One that is gone is reported, and fails only the operations that use it."""
    try:
        return functools.reduce(getattr, name.split("."), importlib.import_module(f"open_webui.{module}"))
    except (ImportError, AttributeError):
        MISSING_INTERNALS.append(f"{module}.{name}")

        def missing(*_args: object, **_kwargs: object) -> None:
            raise HTTPException(501, f"{module}.{name}")

        return missing


def operation(function: Operation) -> Operation:
    """The server calls it by name; its JSON body becomes the keyword arguments after the request."""
    OPERATIONS[function.__name__] = function
    return function


def redis_of(request: Request) -> object:
    return request.app.state.redis


get_user = internal("models.users", "Users.get_user_by_id")
is_chat_owner = internal("models.chats", "Chats.is_chat_owner")


def as_relayed(user: object | None) -> dict | None:
    return user and user.model_dump(include={"id", "name", "email", "role"})


async def require_chat(chat_id: str, owner_id: str) -> None:
    if not await is_chat_owner(chat_id, owner_id):
        raise HTTPException(410, "chat")
