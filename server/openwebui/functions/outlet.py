"""Finds what an outlet filter made of a reply."""

from starlette.requests import Request

from .internals import get_message_row, internal, operation, require_chat

get_output_text = internal("utils.misc", "get_output_text")


@operation
async def diverged_reply(request: Request, chat_id: str, owner_id: str, message_id: str) -> dict | None:
    """A message's two forms, if they no longer say the same."""
    await require_chat(chat_id, owner_id)
    row = await get_message_row(chat_id, message_id)
    if row and row.output and row.content and isinstance(row.content, str):
        if row.content != get_output_text(row.output):
            return {"content": row.content, "output": row.output}
    return None
