"""Relays each request for one of our models to the Claw server. Uses Open WebUI's public function API only."""

import json
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable

from starlette.responses import StreamingResponse

from .installed import FALLBACK_MODELS, HISTORY_CHARACTERS, WAITING_FOR_SERVER, ClawValves
from .relay import UNREACHABLE, ask_server, read_reply

USER_FIELDS = ("id", "name", "email", "role")
METADATA_FIELDS = (
    "chat_id",
    "message_id",
    "task",
    "features",
    "assistant_message_id",
    "regeneration_message_id",
    "base_user_prompt",
    "base_system_prompt",
)
USER_MESSAGE_FIELDS = ("id", "parentId", "childrenIds", "models")
FILE_FIELDS = ("type", "id", "name", "url", "content_type", "content")


def pick(source: dict | None, names: tuple[str, ...]) -> dict:
    return {name: source[name] for name in names if source and source.get(name) is not None}


def text_of(message: dict) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    return "\n".join(str(block.get("text") or "") for block in blocks if block.get("type") == "text")


def recent_text(messages: list[dict]) -> list[dict]:
    """The end of the conversation as the filters left it, in a size that does not depend on the chat's."""
    recent, room = [], HISTORY_CHARACTERS
    for message in reversed(messages):
        if room <= 0:
            break
        if message.get("role") in ("user", "assistant"):
            text = text_of(message)[-room:]
            recent.append({"role": message["role"], "text": text})
            room -= len(text) + len(message["role"])
    return recent[::-1]


def files_of(metadata: dict) -> list[dict]:
    """What the newest message has attached and the filters let through. `metadata["files"]` is the whole chat's."""

    def identity(file: dict) -> dict:
        return pick(file, ("type", "id", "name"))

    def described(file: dict) -> dict:
        page_text = ((file.get("file") or {}).get("data") or {}) if file.get("type") == "text" else None
        return pick(file, FILE_FIELDS) | pick(page_text, ("content",))

    message = metadata.get("user_message")
    newest = [identity(file) for file in message.get("files") or []] if message else None
    return [described(file) for file in metadata.get("files") or [] if newest is None or identity(file) in newest]


async def with_done_line(lines: AsyncIterator[str]) -> AsyncIterator[str]:
    try:
        async for line in lines:
            yield line
        yield "data: [DONE]\n\n"
    finally:
        await lines.aclose()


class Pipe:
    Valves = ClawValves

    def __init__(self) -> None:
        self.valves = self.Valves()
        self.models = FALLBACK_MODELS

    async def pipes(self) -> list[dict[str, str]]:
        try:
            self.models = (await ask_server("/models", {"valves": self.valves.model_dump()}))["models"]
        except UNREACHABLE:
            pass
        return self.models

    async def pipe(
        self,
        body: dict,
        __user__: dict,
        __metadata__: dict,
        __event_emitter__: Callable[[dict], Awaitable[None]] | None = None,
    ) -> StreamingResponse | dict:
        messages = body.get("messages") or [{}]
        # Open WebUI saves tool cards from a stream only, so a message in a chat always gets one.
        saves_reply = bool(__metadata__.get("chat_id") and __metadata__.get("message_id"))
        stream = bool(body.get("stream")) or (saves_reply and not __metadata__.get("task"))
        user_message = __metadata__.get("user_message") or {}
        turn = {
            "task_id": __metadata__.get("task_id") or str(uuid.uuid4()),
            "model": body["model"],
            "picked_model": (__metadata__.get("model") or {}).get("id"),
            "stream": stream,
            "user": pick(__user__, USER_FIELDS),
            **pick(__metadata__, METADATA_FIELDS),
            "names_regenerations": "regeneration_message_id" in __metadata__,
            # Compared here, because the text as it was typed may hold what a filter has taken out.
            "ends_as_typed": [text_of(message).endswith(text_of(user_message)) for message in messages[-2:]],
            "user_message": pick(user_message, USER_MESSAGE_FIELDS),
            "uploads": [pick(file, ("type", "name", "content_type")) for file in user_message.get("files") or []],
            "files": files_of(__metadata__),
            "retrieved": bool(__metadata__.get("sources")),
            **pick(body, ("reasoning_effort", "claw")),
            "system": "\n\n".join(text_of(message) for message in messages if message.get("role") == "system"),
            "newest": pick(messages[-1], ("role", "content")),
            "history": recent_text(messages[:-1]),
            "valves": self.valves.model_dump(),
        }

        async def show_outage() -> None:
            if __event_emitter__:
                await __event_emitter__({"type": "status", "data": {"description": WAITING_FOR_SERVER, "done": True}})

        lines = read_reply("/turns", turn, show_outage)
        if stream:
            return StreamingResponse(with_done_line(lines), media_type="text/event-stream")
        return json.loads([line async for line in lines][-1].removeprefix("data:"))
