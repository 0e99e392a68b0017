"""Changes to a stored chat, each in one transaction."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.orm.attributes import flag_modified
from starlette.exceptions import HTTPException

from .internals import internal

chat_transaction = internal("models.chats", "Chats._chat_transaction")
upsert_in_history = internal("models.chats", "Chats.upsert_message_to_history")
upsert_message_row = internal("models.chat_messages", "ChatMessages.upsert_message")
without_null_bytes = internal("models.chats", "Chats._clean_null_bytes")


class ChatEdit:
    def __init__(self, session: object, chat: object) -> None:
        self.session = session
        self.chat = chat
        self.history = chat.chat.setdefault("history", {})
        self.messages = self.history.setdefault("messages", {})

    def require(self, message_id: str) -> dict:
        if message_id not in self.messages:
            raise HTTPException(410, "message")
        return self.messages[message_id]

    def leaf_under(self, message_id: str | None) -> str | None:
        leaf = message_id if message_id in self.messages else self.history.get("currentId")
        for _ in self.messages:  # Bounded, because a damaged chat can hold a cycle.
            children = [child for child in self.messages.get(leaf, {}).get("childrenIds", []) if child in self.messages]
            if not children:
                break
            leaf = children[-1]
        return leaf

    async def write(self, message_id: str, fields: dict) -> dict:
        old_parent = self.messages.get(self.messages.get(message_id, {}).get("parentId"))
        if old_parent and "parentId" in fields:
            old_parent["childrenIds"] = [child for child in old_parent["childrenIds"] if child != message_id]
        message = upsert_in_history(self.history, message_id, without_null_bytes(fields))
        author = message.get("user_id") or self.chat.user_id
        await upsert_message_row(message_id, self.chat.id, author, message, db=self.session)
        self.chat.current_message_id = self.history.get("currentId")
        flag_modified(self.chat, "chat")
        return message

    def touch(self) -> None:
        self.chat.updated_at = int(time.time())


@asynccontextmanager
async def edit_chat(chat_id: str, owner_id: str) -> AsyncIterator[ChatEdit]:
    async with chat_transaction(chat_id) as (session, chat):
        if chat is None or chat.user_id != owner_id:
            raise HTTPException(410, "chat")
        yield ChatEdit(session, chat)
