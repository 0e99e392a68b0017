import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock

from .. import replies, taps
from .case import Case

UNSAVED = SimpleNamespace(done=False, output=[])
SAVED = SimpleNamespace(done=True, output=[{"status": "incomplete"}])


class SettleAfterStop(Case):
    def setUp(self) -> None:
        self.supply(replies, require_chat=AsyncMock(), get_local_task={}.get, OTHER_WORKER_POLL_SECONDS=0)

    async def settle(self, redis: object = None) -> dict:
        return await replies.settle(self.request(redis), "chat", "owner", "message", "task")

    def on_another_worker(self, rows: list[object]) -> None:
        listed = AsyncMock(side_effect=[["task"], []])
        self.supply(replies, list_chat_tasks=listed, get_message_row=AsyncMock(side_effect=rows))

    async def test_waits_for_the_last_save_of_another_worker(self) -> None:
        self.on_another_worker([UNSAVED, UNSAVED, SAVED, SAVED])
        self.assertEqual(await self.settle("redis"), {"done": True, "cut": True})

    async def test_gives_up_on_a_worker_that_never_saves(self) -> None:
        self.on_another_worker([UNSAVED] * (replies.LAST_SAVE_POLLS + 1))
        self.assertEqual(await self.settle("redis"), {"done": False, "cut": False})

    async def test_waits_for_the_last_save_of_a_task_that_this_worker_has_forgotten(self) -> None:
        stored = AsyncMock(return_value=UNSAVED)

        async def write_reply() -> None:
            try:
                await asyncio.Event().wait()
            finally:
                stored.return_value = SAVED

        tasks = {"task": asyncio.create_task(write_reply())}
        await asyncio.sleep(0)
        self.supply(replies, get_local_task=tasks.get, get_message_row=stored)
        self.supply(
            taps, get_request_user=AsyncMock(), list_chat_tasks=AsyncMock(return_value=tasks), report=AsyncMock()
        )

        await taps.report_stop(self.request(path_params={"chat_id": "chat"}))
        # As Open WebUI's `stop_task` does.
        tasks.pop("task").cancel()

        self.assertEqual(await self.settle(), {"done": True, "cut": True})
        self.assertEqual(replies.stopping_tasks, {})
