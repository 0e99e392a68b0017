from types import ModuleType, SimpleNamespace
from unittest import IsolatedAsyncioTestCase
from unittest.mock import patch

from sqlalchemy import column, table, text
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from starlette.requests import Request

from .. import internals


class Case(IsolatedAsyncioTestCase):
    def supply(self, module: ModuleType, **names: object) -> None:
        self.enterContext(patch.multiple(module, **names))

    def request(self, redis: object = None, **scope: object) -> Request:
        app = SimpleNamespace(state=SimpleNamespace(redis=redis))
        return Request({"type": "http", "method": "GET", "headers": [], "app": app, **scope})

    async def use_database(self, *statements: str) -> None:
        """A real one in memory. Without the statement that makes a table, each query of that table fails."""
        engine = create_async_engine("sqlite+aiosqlite://")
        self.addAsyncCleanup(engine.dispose)
        async with engine.begin() as connection:
            for statement in statements:
                await connection.execute(text(statement))
        chat = table("chat", column("id"), column("user_id")).c
        function = table("function", column("id"), column("is_active")).c
        self.supply(
            internals,
            database_session=async_sessionmaker(engine),
            chat_id_column=chat.id,
            chat_owner_column=chat.user_id,
            function_id_column=function.id,
            function_active_column=function.is_active,
            HOST_FUNCTION_ID="host",
        )
