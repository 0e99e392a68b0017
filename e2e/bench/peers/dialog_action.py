"""The least that a dialog costs as a stock Action."""

from collections.abc import Callable


class Action:
    async def action(self, body: dict, __event_call__: Callable) -> None:
        await __event_call__({"type": "confirmation", "data": {"title": "Status", "message": "Context 7,807 tokens"}})
