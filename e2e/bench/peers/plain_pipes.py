"""The least that a Pipe costs: answering at once, with five saved statuses, or relaying the Gateway's text."""

import asyncio
from collections.abc import AsyncIterator, Callable

import aiohttp

RELAY_URL = "{relay}"


class Pipe:
    def pipes(self) -> list[dict]:
        return [{"id": name, "name": name} for name in ("instant", "statuses", "relay")]

    async def pipe(self, body: dict, __chat_id__: str, __event_emitter__: Callable) -> AsyncIterator[str]:
        message = body["messages"][-1]["content"]
        if body["model"].endswith("relay"):
            turn = {"sessionKey": f"agent:main:relay-{__chat_id__}", "message": message}
            async with aiohttp.ClientSession() as session, session.post(RELAY_URL, json=turn) as response:
                async for chunk in response.content.iter_any():
                    yield chunk.decode()
            return
        answer = message.split()[0].replace("ping", "pong")
        yield answer
        await asyncio.sleep(0.4)
        yield f" {answer}-end"
        for number in range(5 if body["model"].endswith("statuses") else 0):
            await __event_emitter__({"type": "status", "data": {"description": f"Usage {number}", "done": True}})
