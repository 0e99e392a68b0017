"""Operations that read a chat."""

from starlette.requests import Request

from .internals import as_relayed, get_chat_owners, get_message_row, get_user, internal, operation, require_chat
from .replies import find_model

get_chat = internal("models.chats", "Chats.get_chat_by_id")
get_messages = internal("models.chats", "Chats.get_messages_map_by_chat_id")
get_accessible_chat = internal("models.chats", "Chats.get_accessible_chat_by_id")
get_filtered_models = internal("utils.models", "get_filtered_models")
get_valid_user_ids = internal("models.users", "Users.get_valid_user_ids")
get_socket_user = internal("socket.main", "get_user_id_from_session_pool")


@operation
async def open_temporary_chats(request: Request, chat_ids: list[str]) -> list[str]:
    """A temporary chat's id names its tab's socket."""
    return [chat_id for chat_id in chat_ids if get_socket_user(chat_id.partition(":")[2])]


@operation
async def owners(request: Request, chat_ids: list[str]) -> dict[str, str]:
    """The owner of each of these chats that still exists."""
    return await get_chat_owners(chat_ids)


@operation
async def may_write(request: Request, user_id: str, chat_id: str, model_id: str) -> bool:
    user = await get_user(user_id)
    if not user or not await get_accessible_chat(chat_id, user, permission="write"):
        return False
    model = await find_model(request, user, model_id)
    return bool(model and await get_filtered_models([model], user))


@operation
async def describe_user(request: Request, user_id: str) -> dict | None:
    return as_relayed(await get_user(user_id))


@operation
async def ancestors(request: Request, chat_id: str, owner_id: str, message_id: str, limit: int) -> list[dict]:
    """A message and those above it, nearest first."""
    await require_chat(chat_id, owner_id)
    messages = await get_messages(chat_id) or {}
    chain = []
    while message_id in messages and len(chain) < limit:
        message = messages[message_id]
        chain.append({"id": message_id, "role": message.get("role")})
        message_id = message.get("parentId")
    return chain


@operation
async def is_unfinished(request: Request, chat_id: str, owner_id: str, message_id: str) -> bool:
    await require_chat(chat_id, owner_id)
    row = await get_message_row(chat_id, message_id)
    return row is not None and row.done is False


@operation
async def count_branches(request: Request, chat_id: str, owner_id: str, message_id: str) -> dict | None:
    """Of the message that a reply answers: its versions, its replies, and the models that it was sent to."""
    await require_chat(chat_id, owner_id)
    messages = await get_messages(chat_id) or {}
    if not (question := messages.get(messages.get(message_id, {}).get("parentId"))):
        return None
    parents = [message.get("parentId") for message in messages.values()]
    return {
        "versions": parents.count(question.get("parentId")),
        "replies": parents.count(question.get("id")),
        "models": len(question.get("models") or []),
    }


@operation
async def origin(request: Request, chat_id: str, owner_id: str) -> str | None:
    """The chat that this one claims to be a copy of."""
    await require_chat(chat_id, owner_id)
    return (await get_chat(chat_id)).chat.get("originalChatId")


@operation
async def output(request: Request, chat_id: str, owner_id: str, message_id: str) -> list[dict]:
    await require_chat(chat_id, owner_id)
    row = await get_message_row(chat_id, message_id)
    return (row and row.output) or []


@operation
async def known_users(request: Request, user_ids: list[str]) -> list[str]:
    return await get_valid_user_ids(user_ids)
