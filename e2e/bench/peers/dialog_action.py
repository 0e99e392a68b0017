"""The least that a dialog costs as a stock Action."""


class Action:
    async def action(self, body, __event_call__):
        await __event_call__({"type": "confirmation", "data": {"title": "Status", "message": "Context 7,807 tokens"}})
