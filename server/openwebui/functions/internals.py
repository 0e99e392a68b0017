"""How the host function reaches into Open WebUI, and how it offers operations to the server."""

import functools
import importlib
from collections.abc import Awaitable, Callable

from sqlalchemy import select
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from .installed import HOST_FUNCTION_ID, MISSING_HEADER, PIPE_ID

Operation = Callable[..., Awaitable[object]]

OPERATIONS: dict[str, Operation] = {}
MISSING_INTERNALS: list[str] = []


def missing_headers() -> dict[str, str]:
    """Sent with each answer, so that the server need not ask."""
    return {MISSING_HEADER: ",".join(MISSING_INTERNALS)} if MISSING_INTERNALS else {}


def internal(module: str, name: str) -> Callable:
    """Looks up a part of Open WebUI. One that is gone is reported, and fails only the operations that use it."""
    try:
        return functools.reduce(getattr, name.split("."), importlib.import_module(f"open_webui.{module}"))
    except (ImportError, AttributeError):
        MISSING_INTERNALS.append(f"{module}.{name}")

        def missing(*_args: object, **_kwargs: object) -> None:
            raise HTTPException(501, f"{module}.{name}", missing_headers())

        return missing


def operation(function: Operation) -> Operation:
    """The server calls it by name; its JSON body becomes the keyword arguments after the request."""
    OPERATIONS[function.__name__] = function
    return function


def redis_of(connection: HTTPConnection) -> object:
    return connection.app.state.redis


get_user = internal("models.users", "Users.get_user_by_id")
database_session = internal("internal.db", "get_async_db_context")
chat_id_column = internal("models.chats", "Chat.id")
chat_owner_column = internal("models.chats", "Chat.user_id")
function_id_column = internal("models.functions", "Function.id")
function_active_column = internal("models.functions", "Function.is_active")
get_function = internal("models.functions", "Functions.get_function_by_id")
get_message_by_id = internal("models.chat_messages", "ChatMessages.get_message_by_id")
get_setting = internal("models.config", "Config.get")


def as_relayed(user: object | None) -> dict | None:
    return user and user.model_dump(include={"id", "name", "email", "role"})


async def get_installer_id() -> str:
    """The admin who owns what we add."""
    return (await get_function(PIPE_ID)).user_id


async def get_message_row(chat_id: str, message_id: str) -> object | None:
    return await get_message_by_id(f"{chat_id}-{message_id}")


async def is_switched_on() -> bool:
    """`get_function` also finds nothing when the database fails."""
    async with database_session() as session:
        return bool(await session.scalar(select(function_active_column).where(function_id_column == HOST_FUNCTION_ID)))


async def get_chat_owners(chat_ids: list[str]) -> dict[str, str]:
    """Open WebUI's own `is_chat_owner` also says no when the database fails, which would read as a deletion."""
    async with database_session() as session:
        rows = await session.execute(select(chat_id_column, chat_owner_column).where(chat_id_column.in_(chat_ids)))
        return dict(rows.all())


async def require_chat(chat_id: str, owner_id: str) -> None:
    if (await get_chat_owners([chat_id])).get(chat_id) != owner_id:
        raise HTTPException(410, "chat")
