import asyncio
from unittest.mock import AsyncMock

import aiohttp
from starlette.applications import Starlette
from starlette.exceptions import HTTPException

from .. import host, taps
from .case import Case


class Hello(Case):
    async def test_valves_that_could_not_be_read_are_not_reported_as_unset(self) -> None:
        self.supply(host, get_valves=AsyncMock(side_effect=[{}, None]))
        self.assertEqual((await host.hello(self.request(), []))["valves"], {})
        with self.assertRaisesRegex(HTTPException, "503"):
            await host.hello(self.request(), [])


class Leaving(Case):
    async def asyncSetUp(self) -> None:
        self.app = Starlette(routes=host.ROUTES)
        self.supply(
            host, answer_without_us=AsyncMock(return_value="theirs"), serve_loader=AsyncMock(return_value="ours")
        )
        self.supply(taps, ask_server=AsyncMock(side_effect=aiohttp.ClientError), REPORT_RETRY_SECONDS=3600)
        await taps.report({"event": "chat.deleted"})
        (self.unsent,) = taps.unsent_reports

    def assert_left(self, left: bool) -> None:
        self.assertEqual((self.app.routes == [], self.unsent.cancelling() > 0), (left, left))

    async def load_page(self, *statements: str) -> object:
        await self.use_database(*statements)
        return await host.serve_loader_or_leave(self.request(app=self.app))

    async def test_switching_it_off_drops_its_routes_and_unsent_reports(self) -> None:
        for function_id, left in [("other", False), ("host", True)]:
            event = {"event": "function.disable_started", "subject": {"id": function_id}}
            await host.Event().event(event, self.app, "host")
            self.assert_left(left)
        await asyncio.wait([self.unsent])
        self.assertEqual(taps.unsent_reports, set())

    async def test_it_leaves_once_a_page_finds_it_deleted(self) -> None:
        self.assertEqual(await self.load_page("CREATE TABLE function (id, is_active)"), "theirs")
        self.assert_left(True)

    async def test_it_stays_while_it_is_on(self) -> None:
        self.assertEqual(await self.load_page("CREATE TABLE function AS SELECT 'host' AS id, 1 AS is_active"), "ours")
        self.assert_left(False)

    async def test_it_stays_when_the_database_fails(self) -> None:
        self.assertEqual(await self.load_page(), "ours")
        self.assert_left(False)
