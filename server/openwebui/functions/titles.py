"""Names a chat."""

from starlette.requests import Request

from .chat_reads import get_chat
from .chat_writes import edit_chat, without_null_bytes
from .internals import operation, require_chat


@operation
async def read_title(request: Request, chat_id: str, owner_id: str) -> dict:
    """The title, and the first message of each branch."""
    await require_chat(chat_id, owner_id)
    chat = await get_chat(chat_id)
    messages = chat.chat.get("history", {}).get("messages", {}).values()
    first_messages = [message.get("content") for message in messages if not message.get("parentId")]
    return {"title": chat.title, "first_messages": first_messages}


@operation
async def replace_title(request: Request, chat_id: str, owner_id: str, old: str, title: str) -> bool:
    """Compares and writes in one transaction, so that a rename is never lost."""
    async with edit_chat(chat_id, owner_id) as edit:
        if edit.chat.title != old:
            return False
        edit.chat.title = without_null_bytes(title)
        edit.chat.chat = {**edit.chat.chat, "title": edit.chat.title}
    return True
